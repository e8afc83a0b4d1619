package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ViewsOfViewsTest {
    /** The model of a view, which stays when the view is dropped. */
    private static final class Ancestry {
        final Ancestry parent;
        boolean closed;

        Ancestry(Ancestry parent) {
            this.parent = parent;
        }

        boolean isOpen() {
            return !closed && (parent == null || parent.isOpen());
        }
    }

    private record Held(Grid<int[][]> view, Ancestry ancestry) {}

    /** A chain of them would fill the heap many times over, and walking it would take hours. */
    static final class Loop {
        private Loop() {}

        public static void main(String[] arguments) {
            try (Device device = Device.open("reference")) {
                Grid<int[][]> first = device.copyOf(new int[][] {{1, 2}}).transpose();
                Grid<int[][]> view = first;
                for (int i = 0; i < 2_000_000; i++) {
                    view.transpose().close();
                    view = view.transpose();
                }
                System.out.println("cell " + view.toArray()[1][0]);
                first.close();
                System.out.println(catchThrowable(view::toArray).getMessage());
            }
        }
    }

    @Test
    void aLoopOfViewsKeepsOnlyItsLast() {
        assertThat(ChildProcess.of(ChildProcess.jdkTool("java"), "-Xmx24m", "-XX:+UseSerialGC")
                        .with("-cp", ChildJvm.CLASS_PATH, Loop.class.getName())
                        .run()
                        .success())
                .contains("cell 2", "is a view of a closed grid");
    }

    @Test
    void closingAViewClosesExactlyThoseMadeFromItThoughViewsBetweenThemAreGone() {
        Random random = new Random(7);
        try (Device device = Device.open("reference")) {
            List<Held> held = new ArrayList<>(List.of(new Held(device.zeros(int[][].class, 2, 3), new Ancestry(null))));
            for (int turn = 1; turn <= 4000; turn++) {
                int chosen = held.size() - 1 - random.nextInt(random.nextBoolean() ? held.size() : 1);
                Held one = held.get(chosen);
                int action = chosen == 0 ? 0 : random.nextInt(50);
                if (action < 32) {
                    held.add(new Held(one.view.transpose(), new Ancestry(one.ancestry)));
                } else if (action < 49) {
                    held.remove(chosen);
                } else {
                    one.view.close();
                    one.ancestry.closed = true;
                    for (Held any : held) {
                        assertThat(catchThrowable(any.view::size) == null).isEqualTo(any.ancestry.isOpen());
                    }
                    held.removeIf(any -> !any.ancestry.isOpen());
                }
                if (turn % 1000 == 500) {
                    System.gc();
                }
            }
        }
    }
}
