//! Everything between the app and the page it lives in. The other half is in `web/js`.

mod bridge;
mod exports;
mod options;
mod task;

use std::rc::Rc;

use yew::Properties;

use self::bridge::Bridge;
pub use self::options::Options;
pub use self::task::{AddonEvent, Task};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub host: Host,
    pub options: Rc<Options>,
}

/// One element's services. Cheap to clone.
#[derive(Clone)]
pub struct Host(Rc<Shared>);

struct Shared {
    bridge: Bridge,
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
