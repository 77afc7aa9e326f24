//! The dialog that makes a sound effect.

use eframe::egui::{Grid, Slider, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::edits::assets::free_name;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::SoundPreview;
use super::synth::{PRESETS, RATE, Tone, Wave};
use crate::context::Context;
use crate::context::baking::waveforms::Waveform;
use crate::context::requests::{Answer, Dialog};
use crate::context::tasks::callbacks::Callbacks;
use crate::ui::dialog::{buttons, error, heading, name_field};
use crate::ui::{theme, widgets};

const LABELS: f32 = 60.0;
const KIND: AssetKind = AssetKind::Ref(RefKind::Sound);

pub struct NewSound {
    name: String,
    /// The user has typed the name, so a preset no longer suggests one.
    named: bool,
    refusal: Option<String>,
    tone: Tone,
    waveform: Waveform,
    preview: Callbacks<SoundPreview>,
}

fn waveform(tone: &Tone) -> Waveform {
    let frames: Vec<_> = tone.samples().into_iter().map(|sample| [sample; 2]).collect();
    Waveform::of(RATE, &frames)
}

impl NewSound {
    pub fn new(cx: &Context, preview: Callbacks<SoundPreview>) -> Self {
        let (name, tone) = PRESETS[0];
        let name = free_name(cx.history.project(), KIND, &name.to_lowercase()).name;
        Self { name, named: false, refusal: None, tone, waveform: waveform(&tone), preview }
    }
}

impl Dialog for NewSound {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        heading(ui, "New sound");
        ui.weak("Make an effect here, or bring in a recording with File > Import.");
        let (before, mut hear) = (self.tone, false);
        ui.horizontal(|ui| {
            for (name, tone) in PRESETS {
                if ui.add(eframe::egui::Button::new(name).selected(self.tone == tone)).clicked() {
                    (self.tone, hear) = (tone, true);
                    if !self.named {
                        self.name = free_name(cx.history.project(), KIND, &name.to_lowercase()).name;
                    }
                }
            }
        });
        let (_, picture) = ui.allocate_space(vec2(ui.available_width(), 64.0));
        ui.painter().rect_filled(picture, theme::RADIUS, theme::sunken());
        self.waveform.paint(ui, picture.shrink(theme::GAP), theme::accent());
        hear |= controls(ui, &mut self.tone);
        if self.tone != before {
            self.waveform = waveform(&self.tone);
        }
        let row = ui.horizontal(|ui| {
            ui.allocate_ui(vec2(LABELS, 26.0), |ui| (ui.set_min_width(LABELS), ui.weak("Name")));
            name_field(ui, &mut self.name, "Name of the sound")
        });
        let changed = row.inner.changed();
        let asset = Asset { kind: KIND, name: self.name.trim().to_owned() };
        if changed {
            (self.named, self.refusal) = (true, cx.history.project().refuses_name(&asset, None));
        }
        self.refusal.iter().for_each(|why| error(ui, why));
        let answer = buttons(ui, "Create", self.refusal.is_none(), |ui| {
            hear |= widgets::button(ui, Icon::Play, "Hear it").clicked()
        });
        if hear {
            let sound = self.waveform.sound.clone();
            self.preview.post(|preview, cx| preview.play(cx, "", sound));
            ui.ctx().request_repaint();
        }
        if answer == Answer::Confirmed {
            cx.add_asset(&asset, Some(self.tone.file()));
        }
        answer
    }
}

/// True when a change is complete, and so worth hearing.
fn controls(ui: &mut Ui, tone: &mut Tone) -> bool {
    let mut done = false;
    Grid::new("tone").min_col_width(LABELS).show(ui, |ui| {
        ui.spacing_mut().slider_width = 290.0;
        ui.weak("Wave");
        ui.horizontal(|ui| {
            for (wave, name) in
                [(Wave::Square, "Square"), (Wave::Saw, "Saw"), (Wave::Sine, "Sine"), (Wave::Noise, "Noise")]
            {
                done |= ui.radio_value(&mut tone.wave, wave, name).changed();
            }
        });
        ui.end_row();
        for (name, slider) in [
            (
                "Pitch",
                Slider::new(&mut tone.pitch, 40.0..=4000.0).logarithmic(true).max_decimals(0).suffix(" Hz"),
            ),
            ("Slide", Slider::new(&mut tone.slide, -48.0..=48.0).max_decimals(0).suffix(" semitones")),
            ("Leap", Slider::new(&mut tone.leap, -24.0..=24.0).max_decimals(0).suffix(" semitones")),
            (
                "Length",
                Slider::new(&mut tone.seconds, 0.02..=2.0).logarithmic(true).max_decimals(2).suffix(" s"),
            ),
            ("Fade", Slider::new(&mut tone.fade, 0.0..=4.0).max_decimals(1)),
            ("Volume", Slider::new(&mut tone.volume, 0.05..=1.0).max_decimals(2)),
        ] {
            let label = ui.weak(name);
            done |= ui.add(slider).labelled_by(label.id).drag_stopped();
            ui.end_row();
        }
    });
    done
}
