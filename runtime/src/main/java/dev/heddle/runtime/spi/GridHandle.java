package dev.heddle.runtime.spi;

/** The part of a grid that launchers use. */
public abstract class GridHandle {
    final Cells cells;

    protected GridHandle(Cells cells) {
        this.cells = cells;
    }

    protected final Cells cells() {
        return cells;
    }
}
