//! Scenarios, simulation, and what theory predicts for them.
