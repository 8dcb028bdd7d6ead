//! Lessons: a scenario with sliders, run through training and projection.
