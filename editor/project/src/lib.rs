//! Tickloft projects: reading, checking, importing, saving and baking.
