//! Making keys, and reading those that people bring.

use std::fs;
use std::path::Path;

use tickloft_export::SigningKey;

use crate::{app, assert_holds, tool};

const NEW_KEY: &str = "openssl req -x509 -subj /CN=Me -nodes -keyout key.pem -out cert.pem -newkey";

#[track_caller]
fn assert_signs_as_me(folder: &Path, key: &SigningKey) {
    fs::write(folder.join("game.apk"), crate::apk(&app(), b"library", key).unwrap()).unwrap();
    assert_holds(&tool(folder, "apksigner verify --print-certs game.apk").unwrap(), "DN: CN=Me");
}

#[test]
fn a_missing_release_key_is_an_error_and_none_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let error = SigningKey::release(&folder.path().join("key.pem"), &mut || None).err().unwrap();
    assert_holds(&error.to_string(), "tickloft keygen");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_new_key_is_private_and_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys/key.pem");
    let fingerprint = SigningKey::create(&path).unwrap().fingerprint();
    assert_holds(&SigningKey::create(&path).err().unwrap().to_string(), "already exists");
    assert_eq!(SigningKey::release(&path, &mut || None).unwrap().fingerprint(), fingerprint);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777, 0o600);
}

#[test]
fn a_key_brought_from_a_keystore_signs_however_its_lines_end() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| tool(folder.path(), line).unwrap();
    run(&format!("{NEW_KEY} rsa:2048"));
    run("openssl pkcs12 -export -inkey key.pem -in cert.pem -passout pass:secret -out store.p12");
    run("openssl pkcs12 -in store.p12 -passin pass:secret -nodes -out both.pem");
    let path = folder.path().join("both.pem");
    fs::write(&path, format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n")))
        .unwrap();

    assert_signs_as_me(folder.path(), &SigningKey::release(&path, &mut || None).unwrap());
}

#[test]
fn a_key_that_cannot_sign_is_refused_with_the_next_step() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let new_key = |kind: &str| {
        tool(folder.path(), &format!("{NEW_KEY} {kind}")).unwrap();
        (read("key.pem"), read("cert.pem"))
    };
    let (short, short_certificate) = new_key("rsa:1024");
    let (edwards, edwards_certificate) = new_key("ed25519");
    let (key, certificate) = new_key("rsa:2048");
    tool(folder.path(), "openssl pkey -in key.pem -aes256 -passout pass:secret -out locked.pem").unwrap();

    for (contents, expected) in [
        (String::new(), "holds no PEM private key"),
        (key.clone(), "holds no certificate"),
        (key.clone() + &short_certificate, "certificate of another key"),
        (key.replacen("MII", "!!!", 1) + &certificate, "is damaged"),
        (read("locked.pem") + &certificate, "has a password"),
        (short + &short_certificate, "2048 bits or more"),
        (edwards + &edwards_certificate, "not a usable RSA key"),
    ] {
        let path = folder.path().join("given.pem");
        fs::write(&path, contents).unwrap();
        assert_holds(&SigningKey::release(&path, &mut || None).err().unwrap().to_string(), expected);
    }
}

#[test]
fn a_keystore_or_a_locked_key_opens_with_its_password_and_with_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| tool(folder.path(), line).unwrap();
    run(&format!("{NEW_KEY} rsa:2048"));
    let export = "openssl pkcs12 -export -inkey key.pem -in cert.pem -passout pass:sécret -out";
    run(&format!("{export} new.p12"));
    run(&format!("{export} old.pfx -legacy"));
    run("openssl pkcs12 -in new.p12 -passin pass:sécret -passout pass:sécret -out locked.pem");
    run("keytool -genkeypair -keyalg RSA -dname CN=Me -alias upload -storepass secret -keystore upload.jks");
    for (name, password) in
        [("new.p12", "sécret"), ("old.pfx", "sécret"), ("locked.pem", "sécret"), ("upload.jks", "secret")]
    {
        let open = |password: Option<&str>| {
            SigningKey::release(&folder.path().join(name), &mut || password.map(String::from))
        };
        assert_holds(&open(None).err().unwrap().to_string(), "TICKLOFT_KEY_PASSWORD");
        let refusal = open(Some("hunter2")).err().unwrap().to_string();
        assert!(
            refusal.contains("does not open with that password") && !refusal.contains("hunter2"),
            "{refusal}"
        );
        assert_signs_as_me(folder.path(), &open(Some(password)).unwrap());
    }
}

#[test]
fn a_keystore_that_cannot_be_used_as_it_is_names_the_command_that_converts_it() {
    let folder = tempfile::tempdir().unwrap();
    let add = "keytool -genkeypair -keyalg RSA -dname CN=Me -storepass secret -keypass secret -alias";
    for rest in ["one -keystore two.p12", "two -keystore two.p12", "one -storetype jks -keystore old.jks"] {
        tool(folder.path(), &format!("{add} {rest}")).unwrap();
    }
    for (name, expected) in [("two.p12", "holds several keys"), ("old.jks", "-deststoretype pkcs12")] {
        let refusal =
            SigningKey::release(&folder.path().join(name), &mut || Some("secret".into())).err().unwrap();
        assert_holds(&refusal.to_string(), expected);
    }
}
