//! The main window: its three panes, and the commands in its menus and toolbar.

use std::rc::Rc;

use rondo_ui::{
    App, Button, ButtonStyle, CloseResponse, Color, Command, Error, Icon, Key, Menu, MenuBar, Separator, Shortcut,
    Size, SizeLimits, Sizing, SplitView, Stack, Window, bind,
};

use crate::mail::Mail;
use crate::message::{Mailbox, Message};
use crate::preferences;
use crate::store::Store;

pub(crate) fn open(app: &App, store: Store, incoming: rondo_loop::Receiver<Message>) -> Result<Rc<Mail>, Error> {
    let window = app.open_window("Mail", Size::new(1160.0, 720.0))?;
    window.set_size_limits(Some(Size::new(760.0, 420.0)), None)?;
    let mail = Mail::new(app, &window, Rc::new(store.into()), incoming);
    // Drafts are sent through this window, the oldest, so it asks them first and stays open if one of them does.
    let asker = app.clone();
    window.on_close_request(move || {
        let is_one_kept = asker.windows().iter().skip(1).inspect(|draft| draft.request_close()).any(Window::is_open);
        if is_one_kept { CloseResponse::KeepOpen } else { CloseResponse::Close }
    });

    let new = Command::new("New Message", bind!(&mail, |mail| mail.compose(None))).shortcut(Shortcut::command('n'));
    let find = Command::new("Find", bind!(&mail, |mail| mail.list.search.focus())).shortcut(Shortcut::command('f'));
    let quit = Command::new("Quit", bind(&window, Window::request_close)).shortcut(Shortcut::command('q'));
    let (actions, (settings, settings_button)) = (message_commands(&mail), preferences::command_and_button(app));
    let menu_bar = MenuBar::new()
        .menu("File", Menu::new().items([&new, &settings]).separator().item(quit))
        .menu("Edit", mail.history.edit_menu(&window).separator().item(find))
        .menu("Message", Menu::new().items(&actions));
    let toolbar = actions.iter().map(Button::for_command).fold(Stack::row().padding((20.0, 8.0)).gap(6.0), Stack::with);
    let toolbar = toolbar.with_spacer().with(settings_button);
    mail.list.rows.on_row_menu(move |_| Menu::new().items(&actions));

    let write = Button::styled(new.title(), ButtonStyle::Primary).with_icon(Icon::compose());
    write.on_click(new.action());
    let sidebar = Stack::column().padding(10.0).gap(12.0).with(write).with_sized(&mail.sidebar, Sizing::Grow(1.0));
    sidebar.set_background(Color::SECONDARY_BACKGROUND);
    let reader = Stack::column().with(toolbar).with(Separator::new()).with_sized(&mail.reader, Sizing::Grow(1.0));
    let panes = SplitView::row()
        .with_limited(sidebar, Sizing::Fixed(200.0), SizeLimits::width(160.0..=320.0))
        .with_limited(&mail.list.pane, Sizing::Fixed(380.0), SizeLimits::width(280.0..=560.0))
        .with_limited(reader, Sizing::Grow(1.0), SizeLimits::width(300.0..));
    window.set_content(Stack::column().with(menu_bar).with(Separator::new()).with_sized(panes, Sizing::Grow(1.0)));
    mail.list.rows.focus();
    mail.list.rows.choose_row(0).ok();
    Ok(mail)
}

/// Each of these serves the menu bar, the toolbar, the context menu and a shortcut.
fn message_commands(mail: &Rc<Mail>) -> [Command; 4] {
    let has_any = || bind!(mail, |mail| !mail.list.rows.selection().is_empty());
    let reply = Command::new("Reply", bind!(mail, |mail| mail.compose(mail.selected().pop())))
        .enabled_if(bind!(mail, |mail| mail.list.rows.selection().len() == 1));
    let unread = Command::new("Mark as Unread", bind!(mail, |mail| mail.set_selection_unread(true)));
    let archive = Command::new("Archive", bind(mail, Mail::archive)).enabled_if(bind!(mail, |mail| {
        !mail.list.rows.selection().is_empty() && mail.store.borrow().shown_mailbox != Mailbox::Archive
    }));
    let delete = Command::new("Delete", bind(mail, Mail::delete));
    [
        reply.icon(Icon::reply()).shortcut(Shortcut::command('r')),
        unread.icon(Icon::mail()).shortcut(Shortcut::command('u')).enabled_if(has_any()),
        archive.icon(Icon::archive()).shortcut(Shortcut::command('e')),
        delete.icon(Icon::trash()).shortcut(Key::Delete).enabled_if(has_any()),
    ]
}
