//! Turns a Tickloft pack into a signed Android app, and installs it.
