//! Reads adb's list of phones, and picks one or says what to do about each.

use std::fmt;

use crate::Abi;
use crate::error::{Result, failed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub serial: String,
    pub model: Option<String>,
    pub state: DeviceState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceState {
    Ready,
    Unauthorised,
    Offline,
    NoPermission,
    /// Any other state, as adb names it, such as `recovery`.
    Other(String),
}

impl DeviceState {
    /// What is wrong and what to do, unless the phone is ready.
    pub fn advice(&self) -> Option<String> {
        Some(match self {
            Self::Ready => return None,
            Self::Unauthorised => "not authorised. Unlock it and accept \"Allow USB debugging?\".".into(),
            Self::Offline => "offline. Plug it in again, or over Wi-Fi run `adb connect` again.".into(),
            Self::NoPermission => "not open to this user. Install Android's udev rules (Debian: \
                                   android-sdk-platform-tools-common), join the plugdev group and log in again."
                .into(),
            Self::Other(state) => format!("in the state \"{state}\". Let it start Android, then try again."),
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => write!(f, "{model} ({})", self.serial),
            None => f.write_str(&self.serial),
        }
    }
}

/// Reads the output of `adb devices -l`.
pub(super) fn parse(listing: &str) -> Vec<Device> {
    listing
        .lines()
        .skip_while(|line| !line.starts_with("List of devices"))
        .skip(1)
        .filter_map(parse_line)
        .collect()
}

fn parse_line(line: &str) -> Option<Device> {
    const OTHER_STATES: [&str; 8] =
        ["connecting", "bootloader", "recovery", "rescue", "sideload", "host", "detached", "unknown"];
    // A wireless phone's serial can hold spaces, so the state is found by name rather than by position.
    let words: Vec<_> = line.split_whitespace().collect();
    let (at, state) = words.iter().enumerate().skip(1).find_map(|(at, &word)| {
        let state = match word {
            "device" => DeviceState::Ready,
            "unauthorized" | "authorizing" => DeviceState::Unauthorised,
            "offline" => DeviceState::Offline,
            "no" if words.get(at + 1) == Some(&"permissions") => DeviceState::NoPermission,
            _ if OTHER_STATES.contains(&word) => DeviceState::Other(word.into()),
            _ => return None,
        };
        Some((at, state))
    })?;
    let model = words[at..].iter().find_map(|word| word.strip_prefix("model:"));
    Some(Device { serial: words[..at].join(" "), model: model.map(|model| model.replace('_', " ")), state })
}

/// adb calls a phone on the network by its address, or by the name under which it announces itself.
pub(super) fn is_wireless(serial: &str) -> bool {
    serial.contains(':') || serial.contains("._adb")
}

/// Drops duplicates: adb lists a phone once for its cable, its address and its network name. This keeps the cable, or
/// else the first. `identity` queries the phone, so it is called only for possible duplicates.
pub(super) fn without_repeats(
    mut devices: Vec<Device>,
    identity: impl Fn(&Device) -> Option<String>,
) -> Vec<Device> {
    let may_be_one = |a: &Device, b: &Device| {
        let ready = a.state == DeviceState::Ready && b.state == DeviceState::Ready;
        ready
            && a.serial != b.serial
            && a.model == b.model
            && (is_wireless(&a.serial) || is_wireless(&b.serial))
    };
    devices.sort_by_key(|device| is_wireless(&device.serial));
    let identities: Vec<_> = (devices.iter())
        .map(|device| devices.iter().any(|other| may_be_one(device, other)).then(|| identity(device))?)
        .collect();
    let is_repeat = |at: usize| {
        let same = |earlier: usize| {
            may_be_one(&devices[earlier], &devices[at]) && identities[earlier] == identities[at]
        };
        identities[at].is_some() && (0..at).any(same)
    };
    (0..devices.len()).filter(|&at| !is_repeat(at)).map(|at| devices[at].clone()).collect()
}

/// The first supported ABI in a phone's `ro.product.cpu.abilist`, which is in the phone's order of preference.
pub(super) fn best_abi(list: &str) -> Option<Abi> {
    list.split(',').find_map(|name| Abi::ALL.into_iter().find(|abi| abi.name() == name.trim()))
}

pub(super) fn choose(devices: Vec<Device>, serial: Option<&str>) -> Result<Device> {
    if devices.is_empty() {
        return Err(failed!(
            "No phone is connected. Turn on USB debugging in the phone's Developer options and plug it in, or \
             pair it over Wi-Fi with `tickloft pair`."
        ));
    }
    let wanted = |device: &&Device| serial.is_none_or(|serial| device.serial == serial);
    let ready: Vec<_> =
        devices.iter().filter(wanted).filter(|device| device.state == DeviceState::Ready).collect();
    let problem = match (&ready[..], serial) {
        ([only], _) => return Ok((*only).clone()),
        ([], None) => "No phone is ready.".to_owned(),
        ([], Some(serial)) => format!("No phone with the serial {serial} is ready."),
        _ => "Several phones are connected. Choose one, as with --device SERIAL.".to_owned(),
    };
    let line =
        |device: &Device| format!("\n  {device} is {}", device.state.advice().as_deref().unwrap_or("ready."));
    Err(failed!("{problem}{}", devices.iter().map(line).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTING: &str = "* daemon started successfully
List of devices attached
R58M12ABCDE            device usb:1-4 product:a52 model:SM_A525F device:a52 transport_id:1
adb-2A1B-xYz (2)._adb-tls-connect._tcp device product:lynx model:Pixel_7a device:lynx transport_id:2
192.168.1.20:5555      offline transport_id:3
0123456789             unauthorized usb:1-2 transport_id:4
FA7AB1A00000           no permissions (user in plugdev group; are your udev rules wrong?); see [...] usb:1-3
ZX1G22                 recovery transport_id:5

";

    #[test]
    fn wireless_offline_unauthorised_and_several_phones_are_each_listed_with_what_to_do() {
        let message = choose(parse(LISTING), None).unwrap_err().to_string();
        for expected in [
            "Choose one, as with --device SERIAL",
            "SM A525F (R58M12ABCDE) is ready",
            "Pixel 7a (adb-2A1B-xYz (2)._adb-tls-connect._tcp) is ready",
            "192.168.1.20:5555 is offline. Plug it in again",
            "0123456789 is not authorised. Unlock it",
            "FA7AB1A00000 is not open to this user. Install",
            "ZX1G22 is in the state \"recovery\"",
        ] {
            assert!(message.contains(expected), "{expected:?} is not in {message}");
        }
    }

    #[test]
    fn one_phone_reached_in_three_ways_is_listed_by_its_cable_and_its_twins_stay() {
        let listing = "List of devices attached
192.168.1.20:40001 device model:A10
adb-R58-x._adb-tls-connect._tcp device model:A10
R58 device usb:1-4 model:A10
192.168.1.21:40001 device model:A10
192.168.1.22:40001 device model:A10
192.168.1.23:40001 device model:A10
192.168.1.24:40001 device model:Other
";
        let identity = |device: &Device| match device.serial.as_str() {
            "192.168.1.21:40001" => Some("another".into()),
            "192.168.1.22:40001" | "192.168.1.23:40001" => None,
            "192.168.1.24:40001" => panic!("a phone with no twin need not be asked"),
            _ => Some("one".into()),
        };
        let kept = without_repeats(parse(listing), identity).into_iter().map(|device| device.serial);
        let others = (21..=24).map(|host| format!("192.168.1.{host}:40001"));
        assert_eq!(Vec::from_iter(kept), Vec::from_iter(["R58".into()].into_iter().chain(others)));
    }

    #[test]
    fn a_phone_gets_the_player_that_it_prefers() {
        let lists = [
            "arm64-v8a,armeabi-v7a,armeabi\n",
            "armeabi-v7a,armeabi",
            "x86_64,arm64-v8a",
            "x86,armeabi-v7a",
            "x86",
            "",
        ];
        let expected = [Some(Abi::Arm64), Some(Abi::ArmV7), Some(Abi::X86_64), Some(Abi::ArmV7), None, None];
        assert_eq!(lists.map(best_abi), expected);
    }

    #[test]
    fn a_serial_picks_its_phone_only_if_it_is_ready() {
        assert_eq!(choose(parse(LISTING), Some("R58M12ABCDE")).unwrap().model.unwrap(), "SM A525F");
        assert!(
            choose(parse(LISTING), Some("0123456789")).unwrap_err().to_string().contains("not authorised")
        );
    }

    #[test]
    fn the_only_ready_phone_is_chosen_from_among_others() {
        assert_eq!(choose(parse(LISTING).split_off(1), None).unwrap().model.unwrap(), "Pixel 7a");
    }
}
