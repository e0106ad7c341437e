//! The HTTP client with which tests call workers.

use reqwest::redirect::Policy;

/// A client that talks to loopback directly and shows redirects rather than following them.
pub fn http_client() -> reqwest::Client {
    // reqwest is built without a TLS provider of its own. This fails only if one is installed.
    #[allow(deprecated, reason = "ring is the one TLS provider of the workspace")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        // Loading the system's roots is slow, and nothing here speaks TLS.
        .tls_certs_only([])
        .build()
        .expect("an HTTP client")
}
