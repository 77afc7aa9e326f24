//! Signing keys: one PEM file holding an RSA private key and its certificate.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pem::{EncodeConfig, LineEnding, Pem};
use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey};
use rsa::sha2::{Digest, Sha256};
use rsa::traits::PublicKeyParts;
use rsa::{Generate, PrivateKey, PublicKey, pkcs1v15};
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::Extension;
use x509_cert::name::Name;
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::time::Validity;
use x509_cert::{Certificate, TbsCertificate};

use crate::error::{Error, Result, failed};
use crate::files::{config_folder, create_secret, path_from_env};

/// Google Play's lower limit.
const MIN_BITS: usize = 2048;
/// An app can only be updated with the key that first signed it, so the certificate must outlive the app.
const LIFETIME: Duration = Duration::from_secs(50 * 365 * 24 * 60 * 60);

pub struct SigningKey {
    private: PrivateKey,
    /// DER, byte for byte as in the file: Android tells signers apart by these bytes.
    pub(crate) certificate: Vec<u8>,
    /// The certificate's `SubjectPublicKeyInfo`, as DER.
    pub(crate) public_key: Vec<u8>,
}

impl SigningKey {
    /// This user's debug key, made on first use.
    pub fn debug() -> Result<Self> {
        let path = config_folder()?.join("debug-key.pem");
        if !path.exists() {
            // Losing the race to another export is fine: both go on with the winner's key.
            if let Err(error) = create_secret(&path, generate("CN=Android Debug,O=Android,C=US")?.as_bytes())
                && !path.exists()
            {
                return Err(Error::file("write", &path)(error));
            }
        }
        Self::read(&path)
    }

    /// Where the release key is looked for when none is named.
    pub fn release_path() -> Result<PathBuf> {
        path_from_env("TICKLOFT_RELEASE_KEY").map_or_else(|| Ok(config_folder()?.join("release-key.pem")), Ok)
    }

    /// Reads a release key. It is never made here, since an app signed with a new key cannot update the old one.
    pub fn release(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(failed!(
                "There is no release key at {}. If this game was released before, put its key there or name it \
                 with --key: no other key can update it. For a first release, make one with `tickloft keygen`.",
                path.display()
            ));
        }
        Self::read(path)
    }

    /// Makes a release key at `path`, which must not exist.
    pub fn create(path: &Path) -> Result<Self> {
        let taken = || {
            failed!(
                "{} already exists and was left as it is: games signed with that key need it for every update. \
                 To make another key, name another file with -o.",
                path.display()
            )
        };
        if path.exists() {
            return Err(taken());
        }
        match create_secret(path, generate("CN=Tickloft release key")?.as_bytes()) {
            Ok(()) => Self::read(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => Err(taken()),
            Err(error) => Err(Error::file("write", path)(error)),
        }
    }

    /// The certificate's SHA-256 digest, written as stores show it.
    pub fn fingerprint(&self) -> String {
        Sha256::digest(&self.certificate)
            .iter()
            .map(|byte| format!("{byte:02X}"))
            .collect::<Vec<_>>()
            .join(":")
    }

    /// RSASSA-PKCS1-v1_5 with SHA-256, which gives the same signature every time.
    pub(crate) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        self.private.pkcs1v15_sign::<Sha256>(message).map_err(|error| failed!("Signing failed: {error}."))
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(Error::file("read", path))?;
        Self::parse(&bytes).map_err(|problem| failed!("The key {} {problem}.", path.display()))
    }

    /// The error completes a sentence about the file, and never quotes from it.
    fn parse(bytes: &[u8]) -> std::result::Result<Self, &'static str> {
        let blocks = pem::parse_many(bytes).map_err(|_| "is damaged. Restore it from a backup")?;
        let block = blocks.iter().find(|block| block.tag().ends_with("PRIVATE KEY")).ok_or(
            "holds no PEM private key. Convert a PKCS#12 keystore with \
             `openssl pkcs12 -in KEYSTORE -nodes -out key.pem`",
        )?;
        if block.tag().starts_with("ENCRYPTED") || block.headers().get("DEK-Info").is_some() {
            return Err("has a password. Write a copy without one with `openssl pkey -in KEY`, and add the \
                        certificate to it");
        }
        let private = PrivateKey::from_pkcs8_der(block.contents())
            .or_else(|_| PrivateKey::from_pkcs1_der(block.contents()))
            .map_err(|_| "is not a usable RSA key. Use an RSA key of 2048 bits or more")?;
        if private.size() * 8 < MIN_BITS {
            return Err("is too short for Google Play. Use an RSA key of 2048 bits or more");
        }

        let mut certificates = blocks.iter().filter(|block| block.tag() == "CERTIFICATE").peekable();
        certificates.peek().ok_or("holds no certificate. Join the two: `cat key.pem cert.pem > both.pem`")?;
        let (certificate, public_key) = certificates
            .find_map(|block| {
                let certificate = Certificate::from_der(block.contents()).ok()?;
                let public_key = certificate.tbs_certificate().subject_public_key_info().to_der().ok()?;
                let matches = PublicKey::from_public_key_der(&public_key).ok()? == *private.as_public_key();
                matches.then(|| (block.contents().to_vec(), public_key))
            })
            .ok_or("holds the certificate of another key. Put this key's own certificate in it")?;
        Ok(Self { private, certificate, public_key })
    }
}

/// A new 3072-bit key with a self-signed certificate, as PEM.
fn generate(subject: &str) -> Result<String> {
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
