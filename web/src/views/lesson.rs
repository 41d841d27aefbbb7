//! One page of a lesson, in place of the source.

use phiscope::studio::counted;
use yew::prelude::*;

use super::Ui;
use super::widgets::{button, icon_button, prose, slot};
use crate::commands::Command;
use crate::model::{Action, Lesson, Model};

pub fn lesson(ui: &Ui) -> Html {
    let Model { catalog, .. } = ui.model;
    let leave = icon_button("×", "Leave the lesson", Some(ui.change(|state| state.lesson = None)));
    let Some((lesson, page)) = ui.model.lesson_page() else {
        return html! {
            <section class="lesson" aria-label="Lesson">
                <div class="bar"><h2>{"Lesson"}</h2>{leave}</div>
            </section>
        };
    };
    let count = lesson.pages.len();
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
            {slot(mistakes(lesson))}
            <div class="turning" aria-live="polite">
                <article key={format!("{} {page}", lesson.name)} class="scrolls" tabindex="0">
                    {Html::from_html_unchecked(lesson.html[page].clone().into())}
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

/// Those of all pages, so that a teacher need not turn to each.
fn mistakes(lesson: &Lesson) -> Option<Html> {
    if lesson.mistakes.is_empty() {
        return None;
    }
    let items =
        lesson.mistakes.iter().map(|mistake| html!(<li>{prose(&lesson.placed(mistake))}</li>));
    Some(html! {
        <div class="problem mistakes scrolls" role="alert" tabindex="0">
            <b>{format!("This lesson has {}", counted(lesson.mistakes.len(), "mistake"))}</b>
            <ul>{items.collect::<Html>()}</ul>
        </div>
    })
}
