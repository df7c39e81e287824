// A text file in a GtkTextView. See ../../README.md.
#include <gtk/gtk.h>

static gboolean go_to_middle(GtkWidget *view, GVariant *arguments, gpointer data) {
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_line(buffer, &place, gtk_text_buffer_get_line_count(buffer) / 2);
    gtk_text_buffer_place_cursor(buffer, &place);
    gtk_text_view_scroll_mark_onscreen(GTK_TEXT_VIEW(view), gtk_text_buffer_get_insert(buffer));
    return TRUE;
}

int main(int argc, char **argv) {
    char *text;
    gsize length;
    if (argc != 2 || !g_file_get_contents(argv[1], &text, &length, NULL)) return g_printerr("usage: gtk FILE\n"), 2;
    // Xvfb has no GPU, and OpenGL in software would be slower.
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_setenv("GDK_DEBUG", "gl-disable", FALSE);
    gtk_init();
    GtkCssProvider *css = gtk_css_provider_new();
    gtk_css_provider_load_from_data(css, "textview { font-size: 14px; }", -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(css), GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

    GtkTextBuffer *buffer = gtk_text_buffer_new(NULL);
    GtkTextIter start;
    gtk_text_buffer_set_text(buffer, text, length);
    g_free(text);
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_place_cursor(buffer, &start);
    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "buffer", buffer, "wrap-mode", GTK_WRAP_WORD_CHAR, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    GtkShortcut *middle = gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_F5, 0), gtk_callback_action_new(go_to_middle, NULL, NULL));
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys), middle);
    gtk_widget_add_controller(view, keys);

    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);
    gtk_window_present(g_object_new(GTK_TYPE_WINDOW, "child", scroller, "default-width", 1000, "default-height", 700, NULL));
    gtk_widget_grab_focus(view);
    while (g_list_model_get_n_items(gtk_window_get_toplevels())) g_main_context_iteration(NULL, TRUE);
}
