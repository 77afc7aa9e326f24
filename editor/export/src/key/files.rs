//! Takes a key and its certificates out of a PEM file or a PKCS#12 keystore.

use p12_keystore::Pkcs12Archive;
use pkcs8::EncryptedPrivateKeyInfoRef;
use x509_cert::der::Decode;

use super::Password;

const NEEDS_PASSWORD: &str = "has a password. Type it when asked, or put it in TICKLOFT_KEY_PASSWORD";
const WRONG_PASSWORD: &str = "does not open with that password. Check it and try again";

/// The error completes a sentence about the file, and never quotes from it.
pub(super) type Parsed<T> = Result<T, &'static str>;

/// What a key's file holds, as DER.
pub(super) struct Parts {
    pub key: Vec<u8>,
    pub certificates: Vec<Vec<u8>>,
}

/// The file's content decides how it is read, whatever its name says.
pub(super) fn parts(bytes: &[u8], password: Password) -> Parsed<Parts> {
    match bytes.get(..4) {
        Some([0x30, 0x80..=0xff, ..]) => from_keystore(bytes, password),
        Some([0xfe, 0xed, 0xfe, 0xed] | [0xce, 0xce, 0xce, 0xce]) => Err(
            "is a Java keystore of the old kind. Convert it with `keytool -importkeystore -srckeystore KEYSTORE \
             -destkeystore upload.p12 -deststoretype pkcs12`",
        ),
        _ => from_pem(bytes, password),
    }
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
