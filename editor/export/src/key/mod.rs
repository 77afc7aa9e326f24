//! Signing keys: an RSA private key and its certificate, in one PEM file or a PKCS#12 keystore.

mod files;
mod generate;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use files::{Parsed, Parts, parts};
use generate::generate;
use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::{DecodePrivateKey, DecodePublicKey};
use rsa::sha2::{Digest, Sha256};
use rsa::traits::PublicKeyParts;
use rsa::{PrivateKey, PublicKey};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use crate::error::{Error, Result, failed};
use crate::files::{config_folder, create_secret, path_from_env};

/// The shortest RSA key that Google Play accepts.
const MIN_BITS: usize = 2048;

/// Asked for a key's password, only if it has one. `None` means that there is none to give.
pub type Password<'a> = &'a mut dyn FnMut() -> Option<String>;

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
        Self::read(&path, &mut || None)
    }

    /// Where the release key is looked for when none is named.
    pub fn release_path() -> Result<PathBuf> {
        path_from_env("TICKLOFT_RELEASE_KEY").map_or_else(|| Ok(config_folder()?.join("release-key.pem")), Ok)
    }

    /// Reads a release key. It is never made here, since an app signed with a new key cannot update the old one.
    pub fn release(path: &Path, password: Password) -> Result<Self> {
        if !path.exists() {
            return Err(failed!(
                "There is no release key at {}. If this game was released before, put its key there or name it \
                 with --key: no other key can update it. For a first release, make one with `tickloft keygen`.",
                path.display()
            ));
        }
        Self::read(path, password)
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
            Ok(()) => Self::read(path, &mut || None),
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

    fn read(path: &Path, password: Password) -> Result<Self> {
        let bytes = fs::read(path).map_err(Error::file("read", path))?;
        parts(&bytes, password)
            .and_then(Self::of)
            .map_err(|problem| failed!("The key {} {problem}.", path.display()))
    }

    fn of(Parts { key, certificates }: Parts) -> Parsed<Self> {
        let private = PrivateKey::from_pkcs8_der(&key)
            .or_else(|_| PrivateKey::from_pkcs1_der(&key))
            .map_err(|_| "is not a usable RSA key. Use an RSA key of 2048 bits or more")?;
        if private.size() * 8 < MIN_BITS {
            return Err("is too short for Google Play. Use an RSA key of 2048 bits or more");
        }
        if certificates.is_empty() {
            return Err("holds no certificate. Join the two: `cat key.pem cert.pem > both.pem`");
        }
        let (certificate, public_key) = certificates
            .into_iter()
            .find_map(|bytes| {
                let certificate = Certificate::from_der(&bytes).ok()?;
                let public_key = certificate.tbs_certificate().subject_public_key_info().to_der().ok()?;
                let matches = PublicKey::from_public_key_der(&public_key).ok()? == *private.as_public_key();
                matches.then_some((bytes, public_key))
            })
            .ok_or("holds the certificate of another key. Put this key's own certificate in it")?;
        Ok(Self { private, certificate, public_key })
    }
}
