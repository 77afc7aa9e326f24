//! Signing keys: an RSA private key and its certificate, in one PEM file or a PKCS#12 keystore.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use p12_keystore::Pkcs12Archive;
use pem::{EncodeConfig, LineEnding, Pem};
use pkcs8::EncryptedPrivateKeyInfoRef;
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

/// Asked for a key's password, only if it has one. `None` means that there is none to give.
pub type Password<'a> = &'a mut dyn FnMut() -> Option<String>;

const NEEDS_PASSWORD: &str = "has a password. Type it when asked, or put it in TICKLOFT_KEY_PASSWORD";
const WRONG_PASSWORD: &str = "does not open with that password. Check it and try again";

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
        let parts = match bytes.get(..4) {
            Some([0x30, 0x80..=0xff, ..]) => from_keystore(&bytes, password),
            Some([0xfe, 0xed, 0xfe, 0xed] | [0xce, 0xce, 0xce, 0xce]) => Err(
                "is a Java keystore of the old kind. Convert it with `keytool -importkeystore -srckeystore KEYSTORE \
                 -destkeystore upload.p12 -deststoretype pkcs12`",
            ),
            _ => from_pem(&bytes, password),
        };
        parts.and_then(Self::of).map_err(|problem| failed!("The key {} {problem}.", path.display()))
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

/// The error completes a sentence about the file, and never quotes from it.
type Parsed<T> = std::result::Result<T, &'static str>;

/// What a key's file holds, as DER.
struct Parts {
    key: Vec<u8>,
    certificates: Vec<Vec<u8>>,
}

fn from_pem(bytes: &[u8], password: Password) -> Parsed<Parts> {
    const DAMAGED: &str = "is damaged. Restore it from a backup";
    let blocks = pem::parse_many(bytes).map_err(|_| DAMAGED)?;
    let block = blocks.iter().find(|block| block.tag().ends_with("PRIVATE KEY"));
    let block =
        block.ok_or("holds no PEM private key, and is no PKCS#12 keystore. Name the key's own file")?;
    if block.headers().get("DEK-Info").is_some() {
        return Err(
            "is locked in an old way. Lock it anew with `openssl pkey -aes256 -in KEY`, and add its certificate",
        );
    }
    let key = if block.tag().starts_with("ENCRYPTED") {
        let locked = EncryptedPrivateKeyInfoRef::from_der(block.contents()).map_err(|_| DAMAGED)?;
        locked.decrypt(password().ok_or(NEEDS_PASSWORD)?).map_err(|_| WRONG_PASSWORD)?.as_bytes().to_vec()
    } else {
        block.contents().to_vec()
    };
    let certificates = blocks.iter().filter(|block| block.tag() == "CERTIFICATE");
    Ok(Parts { key, certificates: certificates.map(|block| block.contents().to_vec()).collect() })
}

fn from_keystore(bytes: &[u8], password: Password) -> Parsed<Parts> {
    use p12_keystore::error::Error::{DerError, MacError};
    let open = |password: &str| Pkcs12Archive::from_pkcs12(bytes, password);
    let store = match open("") {
        Ok(store) => store,
        Err(DerError(_)) => return Err("is damaged, or is no PKCS#12 keystore. Restore it from a backup"),
        Err(_) => open(&password().ok_or(NEEDS_PASSWORD)?).map_err(|error| match error {
            MacError(_) => WRONG_PASSWORD,
            _ => "cannot be unlocked. Give its key the keystore's own password, or convert it to PEM with openssl",
        })?,
    };
    match &store.keys[..] {
        [only] => Ok(Parts {
            key: only.key.as_der().to_vec(),
            certificates: store.certs.iter().map(|bag| bag.cert.as_der().to_vec()).collect(),
        }),
        [] => Err("holds no private key. Name the keystore that has it"),
        _ => Err(
            "holds several keys. Copy this game's out with `keytool -importkeystore -srckeystore KEYSTORE -srcalias \
             ALIAS -destkeystore upload.p12`",
        ),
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
