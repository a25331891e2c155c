use yew::prelude::*;

use crate::host::AppProps;

#[function_component]
pub(crate) fn App(props: &AppProps) -> Html {
    html! { <main class={classes!(props.options.dark.then_some("dark"))}><h1>{ "nodefit" }</h1></main> }
}
