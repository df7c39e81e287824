// A text file in a QPlainTextEdit. See ../../README.md.
#include <QApplication>
#include <QFile>
#include <QPlainTextEdit>
#include <QShortcut>
#include <QTextBlock>

int main(int argc, char **argv) {
    QApplication app(argc, argv);
    QFile file(argv[argc - 1]);
    if (argc != 2 || !file.open(QFile::ReadOnly)) qFatal("usage: qt FILE");
    QPlainTextEdit editor;
    QFont font = editor.font();
    font.setPixelSize(14);
    editor.setFont(font);
    editor.resize(1000, 700);
    editor.setPlainText(QString::fromUtf8(file.readAll()));
    new QShortcut(QKeySequence(Qt::Key_F5), &editor, [&] {
        editor.setTextCursor(QTextCursor(editor.document()->findBlockByNumber(editor.blockCount() / 2)));
    });
    editor.show();
    return app.exec();
}
