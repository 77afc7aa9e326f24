//! Makes a new key, and the certificate that it signs for itself.

use std::time::Duration;

use pem::{EncodeConfig, LineEnding, Pem};
use rsa::pkcs8::EncodePrivateKey;
use rsa::sha2::Sha256;
use rsa::{Generate, PrivateKey, pkcs1v15};
use x509_cert::TbsCertificate;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::Encode;
use x509_cert::ext::Extension;
use x509_cert::name::Name;
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::time::Validity;

use crate::error::{Result, failed};

/// An app can only be updated with the key that first signed it, so the certificate must outlive the app.
const LIFETIME: Duration = Duration::from_secs(50 * 365 * 24 * 60 * 60);

/// A new 3072-bit key with a self-signed certificate, as PEM.
pub(super) fn generate(subject: &str) -> Result<String> {
    let generate = || -> std::result::Result<String, Box<dyn std::error::Error>> {
        let private = PrivateKey::try_generate()?;
        let public = SubjectPublicKeyInfoOwned::from_key(private.as_public_key())?;
        let certificate = CertificateBuilder::new(
            SelfSigned(subject.parse()?),
            1u8.into(),
            Validity::from_now(LIFETIME)?,
            public,
        )?
        .build(&pkcs1v15::SigningKey::<Sha256>::new(private.clone()))?;
        let blocks = [
            Pem::new("PRIVATE KEY", private.to_pkcs8_der()?.as_bytes()),
            Pem::new("CERTIFICATE", certificate.to_der()?),
        ];
        Ok(pem::encode_many_config(&blocks, EncodeConfig::new().set_line_ending(LineEnding::LF)))
    };
    generate().map_err(|error| failed!("Cannot make a signing key: {error}."))
}

struct SelfSigned(Name);

impl BuilderProfile for SelfSigned {
    fn get_issuer(&self, subject: &Name) -> Name {
        subject.clone()
    }

    fn get_subject(&self) -> Name {
        self.0.clone()
    }

    fn build_extensions(
        &self,
        _key: SubjectPublicKeyInfoRef<'_>,
        _issuer_key: SubjectPublicKeyInfoRef<'_>,
        _certificate: &TbsCertificate,
    ) -> x509_cert::builder::Result<Vec<Extension>> {
        Ok(Vec::new())
    }
}
