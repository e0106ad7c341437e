//! A private certificate authority, made with `openssl`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// We bring our own configuration, because some builds of `openssl` have none, and others add
/// extensions of their own.
const CONFIG: &str = "\
[req]\ndistinguished_name = name\n[name]\n\
[authority]\nbasicConstraints = critical, CA:true\nkeyUsage = keyCertSign\n\
[holder]\nbasicConstraints = CA:false\nsubjectAltName = IP:127.0.0.1, DNS:pay.invalid\n\
keyUsage = digitalSignature\nextendedKeyUsage = serverAuth, clientAuth\n";

/// A certificate authority, whose own certificate is `ca.pem`. Its files are removed on drop.
#[derive(Debug)]
pub struct Authority(TempDir);

impl Authority {
    /// An authority that has issued `NAME.pem` and `NAME.key` to each name, for 127.0.0.1 and
    /// for the host pay.invalid.
    pub fn issuing(names: &[&str]) -> Self {
        let this = Self(TempDir::with_prefix("onceward-authority-").expect("a temporary folder"));
        fs::write(this.path("openssl.cnf"), CONFIG).expect("a writable folder");
        this.request("ca", "-x509 -days 2 -extensions authority -out ca.pem");
        for (serial, name) in (1..).zip(names) {
            this.request(name, "-out request.pem");
            this.openssl(&format!(
                "x509 -req -sha256 -in request.pem -CA ca.pem -CAkey ca.key -set_serial {serial} \
                 -days 2 -extfile openssl.cnf -extensions holder -out {name}.pem"
            ));
        }
        this
    }

    /// Makes `NAME.pem` and `NAME.key`, self-signed: with the extensions of an `authority` or of a
    /// `holder`, or else in version 1.
    pub fn self_sign(&self, name: &str, extensions: Option<&str>) {
        // OpenSSL 3.2 and later make a version 1 certificate only when asked to.
        let help = Command::new("openssl").args(["req", "-help"]).output().expect("openssl runs");
        let knows_v1 =
            String::from_utf8_lossy(&[help.stdout, help.stderr].concat()).contains("-x509v1");
        let form = match extensions {
            Some(section) => format!("-x509 -extensions {section}"),
            None => (if knows_v1 { "-x509v1" } else { "-x509" }).to_owned(),
        };
        self.request(name, &format!("{form} -days 2 -out {name}.pem"));
    }

    /// Where one of its files is.
    pub fn path(&self, file: &str) -> String {
        self.0.path().join(file).display().to_string()
    }

    /// What one of its files holds.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect("a file of this authority")
    }

    fn request(&self, name: &str, more: &str) {
        self.openssl(&format!("ecparam -name prime256v1 -genkey -noout -out {name}.key"));
        self.openssl(&format!(
            "req -new -sha256 -config openssl.cnf -key {name}.key -subj /CN={name} {more}"
        ));
    }

    fn openssl(&self, arguments: &str) {
        let mut command = Command::new("openssl");
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        let output = command.output().expect("openssl is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
