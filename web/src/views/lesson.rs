//! One page of a lesson, in place of the source.

use yew::prelude::*;

use super::Ui;
use super::widgets::{button, icon_button};
use crate::commands::Command;
use crate::model::{Action, Model};

pub fn lesson(ui: &Ui) -> Html {
    let Model { state, lesson, catalog, .. } = ui.model;
    let leave = icon_button("×", "Leave the lesson", Some(ui.change(|state| state.lesson = None)));
    let open = lesson
        .as_ref()
        .zip(state.lesson.as_ref())
        .filter(|(lesson, (name, _))| lesson.name == *name);
    let Some((lesson, &(_, page))) = open else {
        return html! {
            <section class="lesson" aria-label="Lesson">
                <div class="bar"><h2>{"Lesson"}</h2>{leave}</div>
            </section>
        };
    };
    let (page, count) = (page.min(lesson.pages.len() - 1), lesson.pages.len());
    let turn = |page: usize| ui.act(move || Action::LessonPage(page));
    let following = catalog.lessons.iter().skip_while(|entry| entry.name != lesson.name).nth(1);
    let onward = match following {
        _ if page + 1 < count => button("primary", "Continue", turn(page + 1)),
        Some(next) => {
            button("primary", "Next lesson", ui.run(Command::OpenLesson(next.name.clone())))
        }
        None => button("primary", "Finish", ui.change(|state| state.lesson = None)),
    };
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="bar"><h2>{&lesson.title}</h2>{leave}</div>
            <div class="turning" aria-live="polite">
                <article key={format!("{} {page}", lesson.name)} class="scrolls" tabindex="0">
                    {Html::from_html_unchecked(lesson.pages[page].html.clone().into())}
                </article>
            </div>
            <div class="bar pages">
                {icon_button("←", "Previous page", page.checked_sub(1).map(turn))}
                <span class="position">{format!("{} of {count}", page + 1)}</span>
                {icon_button("↺", "Reset this page", Some(turn(page)))}
                <span class="gap" />
                {onward}
            </div>
        </section>
    }
}
