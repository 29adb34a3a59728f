//! Has a model write the answer as cited claims.
