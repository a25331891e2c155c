#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nodefit_fuzz::check("constraint", bytes));
