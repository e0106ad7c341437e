//! TLS to the broker, configured by the URL parameters that RabbitMQ's own clients use.
//!
//! The files are read for every connection, so that a renewed certificate needs no restart.

use std::fmt::Display;

use lapin::tcp::{RustlsConnector, RustlsConnectorConfig};
use lapin::uri::{AMQPScheme, AMQPUri};
use percent_encoding::percent_decode_str;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

#[derive(Clone)]
pub(crate) struct Tls {
    /// The name that the broker's certificate must have.
    pub(crate) server_name: String,
    /// The file of the CAs to trust, in place of the system's.
    authorities: Option<String>,
    /// The files of our certificate and its key.
    identity: Option<(String, String)>,
}

impl Tls {
    /// Reads and checks the settings of an `amqps` URL. `uri` is the same URL, parsed by lapin.
    pub(crate) fn from_url(url: &str, uri: &AMQPUri) -> Result<Option<Self>, String> {
        let query = url.split_once('?').map_or("", |(_, query)| query);
        let parameter = |name: &str| {
            let value =
                query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            value.map(|value| percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let identity = match (parameter("certfile"), parameter("keyfile")) {
            (Some(certificate), key) => Some((certificate.clone(), key.unwrap_or(certificate))),
            (None, Some(_)) => return Err("keyfile needs certfile".to_owned()),
            (None, None) => None,
        };
        let authorities = parameter("cacertfile");
        if uri.scheme == AMQPScheme::AMQP {
            return match authorities.is_some() || identity.is_some() {
                true => Err("it names certificates, but amqp:// has no TLS; write amqps://".into()),
                false => Ok(None),
            };
        }
        if parameter("verify").is_some_and(|verify| verify != "verify_peer") {
            return Err("the broker's certificate is always verified; remove verify, give cacertfile for a private CA, and give server_name_indication if the certificate has another name than the host".to_owned());
        }
        let server_name = parameter("server_name_indication").unwrap_or(uri.authority.host.clone());
        let tls = Self { server_name, authorities, identity };
        tls.connector()?;
        Ok(Some(tls))
    }

    pub(crate) fn connector(&self) -> Result<RustlsConnector, String> {
        let config = match &self.authorities {
            // Trust only these, because a private CA is named so that no other can vouch for the broker.
            Some(file) => RustlsConnectorConfig::default()
                .with_parsable_certificates(certificates("cacertfile", file)?),
            None => RustlsConnectorConfig::new_with_native_certs().map_err(|error| {
                format!("the system's certificates cannot be read ({error}); give cacertfile")
            })?,
        };
        let connector = match &self.identity {
            Some((certificate, key)) => config.connector_with_single_cert(
                certificates("certfile", certificate)?,
                PrivateKeyDer::from_pem_file(key)
                    .map_err(|error| unusable("keyfile", key, "an unencrypted key", error))?,
            ),
            None => config.connector_with_no_client_auth(),
        };
        connector.map_err(|error| format!("its certificates cannot be used: {error}"))
    }
}

fn certificates(parameter: &str, file: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    let all = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match all {
        Ok(all) if all.is_empty() => Err(unusable(parameter, file, "certificates", "it has none")),
        all => all.map_err(|error| unusable(parameter, file, "certificates", error)),
    }
}

fn unusable(parameter: &str, file: &str, content: &str, cause: impl Display) -> String {
    format!("{parameter} {file} must hold {content} in PEM form: {cause}")
}
