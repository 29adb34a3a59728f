//! Halves the time that a start spends on root certificates.

/// Has TLS clients read the system's bundle alone. By default they also read every file beside it, which hold the
/// same roots again. An operator's own `SSL_CERT_FILE` or `SSL_CERT_DIR` stands.
///
/// # Safety
///
/// It sets a variable, so no other thread may be running.
#[expect(unsafe_code, reason = "the AWS SDK takes this choice from the environment alone")]
pub unsafe fn trust_the_bundle_alone() {
    let is_chosen = [openssl_probe::ENV_CERT_FILE, openssl_probe::ENV_CERT_DIR].map(crate::variable) != [None, None];
    let is_filled = |bundle: &std::path::PathBuf| bundle.metadata().is_ok_and(|file| file.len() > 0);
    if !is_chosen && let Some(bundle) = openssl_probe::probe().cert_file.filter(is_filled) {
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var(openssl_probe::ENV_CERT_FILE, bundle) };
    }
}
