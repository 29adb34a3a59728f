//! What a monograph forbids or limits for one patient.
