package dev.heddle.library.file;

import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a file is to hold, from start to end: given bytes, and the cells of grids. */
public final class Contents {
    /** By their position. */
    final Map<Long, byte[]> bytes = new LinkedHashMap<>();

    /** All of one grid are written in one call, so that no other thread can change it in between. */
    final Map<Grid<?>, List<StoredArray>> arrays = new LinkedHashMap<>();

    private long end;

    public void add(byte[] next) {
        bytes.put(end, next);
        end += next.length;
    }

    public void add(Grid<?> grid, StoredCell cell) {
        arrays.computeIfAbsent(grid, first -> new ArrayList<>()).add(new StoredArray(end, grid.shape(), cell));
        end += grid.size() * cell.bytes();
    }
}
