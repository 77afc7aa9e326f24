//! A JAR signature, which is how an app bundle is signed.

use base64::prelude::{BASE64_STANDARD, Engine};
use rsa::sha2::{Digest, Sha256};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use crate::error::failed;
use crate::{Result, SigningKey};

/// No line of a manifest is longer. The rest follows on the next, after a space.
const LINE_BYTES: usize = 70;

const INTEGER_1: &[u8] = &[0x02, 1, 1];
const NULL: &[u8] = &[0x05, 0];
const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
const OCTETS: u8 = 0x04;
const OID: u8 = 0x06;
const FIRST_CHOICE: u8 = 0xa0;
const DATA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, 1];
const SIGNED_DATA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, 2];
const RSA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1, 1];
const SHA_256: &[u8] = &[0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, 1];

/// The three files that sign `files`, whose names are ASCII.
pub fn signature(files: &[(String, &[u8])], key: &SigningKey) -> Result<[(&'static str, Vec<u8>); 3]> {
    let entry = |name: &str, bytes: &[u8]| section(&[("Name", name), ("SHA-256-Digest", &digest(bytes))]);
    let mut manifest = section(&[("Manifest-Version", "1.0"), ("Created-By", "Tickloft")]);
    let mut entries = Vec::new();
    for (name, bytes) in files {
        let listed = entry(name, bytes);
        entries.extend(entry(name, &listed));
        manifest.extend(listed);
    }
    let mut signed =
        section(&[("Signature-Version", "1.0"), ("SHA-256-Digest-Manifest", &digest(&manifest))]);
    signed.extend(entries);
    let block = signed_data(&signed, key)?;
    Ok([("META-INF/MANIFEST.MF", manifest), ("META-INF/KEY.SF", signed), ("META-INF/KEY.RSA", block)])
}

fn digest(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(bytes))
}

fn section(headers: &[(&str, &str)]) -> Vec<u8> {
    let mut text = Vec::new();
    for (name, value) in headers {
        text.extend(
            format!("{name}: {value}").as_bytes().chunks(LINE_BYTES).collect::<Vec<_>>().join(&b"\r\n "[..]),
        );
        text.extend(b"\r\n");
    }
    text.extend(b"\r\n");
    text
}

/// A detached PKCS#7 signature. It has no signed attributes, and so no time.
fn signed_data(content: &[u8], key: &SigningKey) -> Result<Vec<u8>> {
    let signer = Certificate::from_der(&key.certificate).and_then(|certificate| {
        let certificate = certificate.tbs_certificate();
        Ok(der(SEQUENCE, &[&certificate.issuer().to_der()?, &certificate.serial_number().to_der()?]))
    });
    let signer = signer.map_err(|error| failed!("Cannot read the key's certificate: {error}."))?;
    let algorithm = |id| der(SEQUENCE, &[&der(OID, &[id]), NULL]);
    let signature = der(OCTETS, &[&key.sign(content)?]);
    let signer = der(SEQUENCE, &[INTEGER_1, &signer, &algorithm(SHA_256), &algorithm(RSA), &signature]);
    let body = der(
        SEQUENCE,
        &[
            INTEGER_1,
            &der(SET, &[&algorithm(SHA_256)]),
            &der(SEQUENCE, &[&der(OID, &[DATA])]),
            &der(FIRST_CHOICE, &[&key.certificate]),
            &der(SET, &[&signer]),
        ],
    );
    Ok(der(SEQUENCE, &[&der(OID, &[SIGNED_DATA]), &der(FIRST_CHOICE, &[&body])]))
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = body.len().to_be_bytes();
    let digits = &length[length.iter().take_while(|&&byte| byte == 0).count()..];
    match body.len() {
        short @ ..0x80 => [&[tag, short as u8], &body[..]].concat(),
        _ => [&[tag, 0x80 | digits.len() as u8], digits, &body].concat(),
    }
}
