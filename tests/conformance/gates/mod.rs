//! Admission, quotas, volumes and devices.

mod recorded;
