//! What the views and the services tell the root component.

use crate::commands::Command;
use crate::model::Action;
use crate::services::{News, Signal};

#[expect(clippy::large_enum_variant, reason = "most messages are actions, and none waits long")]
pub enum Message {
    Act(Action),
    Run(Command),
    News(News),
    Drawing(Signal),
    Checking(Signal),
    SaveText,
    Retry,
    Beat,
}
