//! Admission, quotas, volumes and devices.

mod admission;
mod advice;
mod claims;
mod objects;
mod quotas;
mod recorded;
