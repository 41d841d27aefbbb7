//! The page. Each view is a function of the model, and sends actions.

mod binary;
mod chains;
mod course;
mod dialogs;
mod diff;
mod editor;
mod exercise;
mod figure;
mod header;
mod lesson;
mod lines;
mod modal;
mod narrator;
mod options;
mod page;
mod panel;
mod pass_menu;
mod pipeline;
mod remedies;
mod run;
mod source;
mod stage;
mod steps;
mod tools;
mod ui;
mod verdicts;
mod widgets;

pub use page::page;
pub use ui::Ui;
