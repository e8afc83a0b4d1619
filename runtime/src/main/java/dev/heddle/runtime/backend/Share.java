package dev.heddle.runtime.backend;

import java.util.List;
import java.util.function.UnaryOperator;

/** The cells of a grid or view that one process holds, which it can copy to and from its host without the others. */
public final class Share {
    private final Backend holder;
    private final List<View> components;
    private final List<Box> boxes;
    private final UnaryOperator<View> onHolder;

    /**
     * Takes the device that has the cells.
     *
     * @param onHolder gives the same cells on that device, for a view that lies in one of the boxes
     */
    public Share(Backend holder, List<View> components, List<Box> boxes, UnaryOperator<View> onHolder) {
        this.holder = holder;
        this.components = components;
        this.boxes = boxes;
        this.onHolder = onHolder;
    }

    static Share whole(Backend holder, List<View> components) {
        List<Box> all = components.stream()
                .limit(1)
                .filter(view -> !view.isEmpty())
                .map(view -> new Box(new int[view.rank()], view.shape()))
                .toList();
        return new Share(holder, components, all, view -> view);
    }

    /** None is empty, and each cell is in one box of one process, with all its components. */
    public List<Box> boxes() {
        return boxes;
    }

    /** Takes a part of one of the boxes. */
    public void download(int component, Box cells, HostCells target) {
        holder.download(onHolder.apply(components.get(component).slice(cells)), target);
    }

    /** Takes a part of one of the boxes. */
    public void upload(HostCells source, int component, Box cells) {
        holder.upload(source, onHolder.apply(components.get(component).slice(cells)));
    }
}
