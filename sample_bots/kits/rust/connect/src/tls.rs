//! Plumbing: TLS, for a bot attached by hand from another machine.

use std::{error::Error, sync::Arc};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::{DigitallySignedStruct, RootCertStore, SignatureScheme};
use tonic::transport::{ClientTlsConfig, Endpoint};

/// `authority` is a PEM file with the referee's certificate, or one that signed it.
pub fn endpoint(address: &str, authority: &str) -> Result<Endpoint, Box<dyn Error>> {
    let trusted: Vec<_> = CertificateDer::pem_file_iter(authority)
        .and_then(Iterator::collect)
        .map_err(|error| format!("cannot read ARENA_TLS_CA, {authority}: {error}"))?;
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.clone());
    #[allow(deprecated)] // The alternative, aws-lc, takes far longer to build.
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let usual = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider).build()?;
    let verifier = Arc::new(Verifier { trusted, usual });
    let endpoint = Endpoint::from_shared(format!("https://{address}"))?;
    Ok(endpoint.tls_config_with_verifier(ClientTlsConfig::new(), verifier)?)
}

/// rustls refuses a server whose certificate is marked as an authority, as those that `openssl req
/// -x509` makes are. So a certificate that is itself in the file is trusted as it stands.
#[derive(Debug)]
struct Verifier {
    trusted: Vec<CertificateDer<'static>>,
    usual: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.trusted.iter().any(|known| known == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.usual.verify_server_cert(own, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, own, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, own, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
