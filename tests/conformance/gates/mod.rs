//! Admission, quotas, volumes and devices.

mod advice;
mod recorded;
