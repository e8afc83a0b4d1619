package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.link.Messages;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Copies between split grids and the arrays or buffers that every process has the whole of. */
public final class HostCopies {
    /** What a process takes in at once from all the others. */
    private static final int ROUND_BYTES = 16 << 20;

    private HostCopies() {}

    /** Each process takes its own cells from its own copy. */
    public static void upload(Node node, HostCells source, View target) {
        for (Box box : SplitStorage.ownedBoxes(target, node.rank())) {
            node.local().upload(new Part(source, target, box), SplitStorage.local(target.slice(box)));
        }
    }

    public static void download(Node node, View source, HostCells target) {
        int blockCells =
                Math.max(1, ROUND_BYTES / node.processes() / source.type().bytes());
        List<List<Box>> blocksByOwner = IntStream.range(0, node.processes())
                .mapToObj(owner -> SplitStorage.ownedBoxes(source, owner).stream()
                        .flatMap(box -> Boxes.stretches(box, blockCells).stream())
                        .toList())
                .toList();
        int rounds = blocksByOwner.stream().mapToInt(List::size).max().orElseThrow();
        for (int round = 0; round < rounds; round++) {
            Messages messages = node.world().messages();
            for (int owner = 0; owner < node.processes(); owner++) {
                if (round < blocksByOwner.get(owner).size()) {
                    share(
                            node,
                            messages,
                            owner,
                            new Part(target, source, blocksByOwner.get(owner).get(round)));
                }
            }
            node.agreement().exchange(messages);
        }
    }

    private static void share(Node node, Messages messages, int owner, Part part) {
        int cells = (int) part.box.size();
        int length = cells * part.view.type().bytes();
        if (owner != node.rank()) {
            messages.receive(owner, length, bytes -> part.put(0, bytes, cells));
            return;
        }
        node.local().download(SplitStorage.local(part.view.slice(part.box)), part);
        for (int peer = 0; peer < node.processes(); peer++) {
            if (peer != owner) {
                messages.send(peer, length, bytes -> part.get(0, bytes, cells));
            }
        }
    }

    /** The cells in a box of a view's counterpart on the host, numbered from the box's corner. */
    private record Part(HostCells whole, View view, Box box) implements HostCells {
        private interface Run {
            void copy(long cell, int done, int count);
        }

        @Override
        public boolean isConfined() {
            return whole.isConfined();
        }

        @Override
        public void get(long start, Object array, int at, int count) {
            forEachRun(start, count, (cell, done, run) -> whole.get(cell, array, at + done, run));
        }

        @Override
        public void put(long start, Object array, int at, int count) {
            forEachRun(start, count, (cell, done, run) -> whole.put(cell, array, at + done, run));
        }

        @Override
        public void get(long start, ByteBuffer bytes, int count) {
            forEachRun(start, count, (cell, done, run) -> whole.get(cell, slice(bytes, done, run), run));
        }

        @Override
        public void put(long start, ByteBuffer bytes, int count) {
            forEachRun(start, count, (cell, done, run) -> whole.put(cell, slice(bytes, done, run), run));
        }

        private ByteBuffer slice(ByteBuffer bytes, int from, int cells) {
            int width = view.type().bytes();
            return bytes.duplicate().clear().slice(from * width, cells * width).order(bytes.order());
        }

        private void forEachRun(long start, int count, Run action) {
            long adjacent = 1;
            for (int axis = box.rank() - 1; axis >= 0; axis--) {
                adjacent *= box.extent(axis);
                if (box.extent(axis) < view.extent(axis)) {
                    break;
                }
            }
            for (int done = 0; done < count; ) {
                int run = (int) Math.min(count - done, adjacent - (start + done) % adjacent);
                action.copy(numberInView(start + done), done, run);
                done += run;
            }
        }

        private long numberInView(long numberInBox) {
            long number = 0;
            long stride = 1;
            long rest = numberInBox;
            for (int axis = box.rank() - 1; axis >= 0; axis--) {
                number += (box.lower(axis) + rest % box.extent(axis)) * stride;
                rest /= box.extent(axis);
                stride *= view.extent(axis);
            }
            return number;
        }
    }
}
