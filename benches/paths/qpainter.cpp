// Prints the milliseconds that QPainter takes to stroke some points: qpainter FILE POINTS_PER_STROKE WIDTH
#include <QElapsedTimer>
#include <QImage>
#include <QPainter>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

int main(int, char **arguments) {
    std::vector<QPointF> points;
    std::ifstream file(arguments[1]);
    for (double x, y; file >> x >> y;) points.emplace_back(x, y);
    const size_t each = std::atoi(arguments[2]);
    const QPen pen(Qt::black, std::atof(arguments[3]), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    double least = 1e18, total = 0;
    for (int round = 0; round < 5 && total < 1000; round++) {
        QElapsedTimer timer;
        timer.start();
        QImage image(1200, 600, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(pen);
        for (size_t first = 0; first + each <= points.size(); first += each) painter.drawPolyline(&points[first], each);
        painter.end();
        const double taken = timer.nsecsElapsed() / 1e6;
        least = std::min(least, taken);
        total += taken;
    }
    std::printf("%f\n", least);
}
