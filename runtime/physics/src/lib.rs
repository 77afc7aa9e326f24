//! Shapes, rigid bodies and joints. It knows nothing of entities.
