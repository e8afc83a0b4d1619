package dev.heddle.it.cells;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

@SuppressWarnings("EnumOrdinal") // A kernel may take an enum as a subscript.
final class Waters {
    record Water(double h, double hu, float hv) {}

    enum Ground {
        SAND,
        ROCK,
        CLAY
    }

    record Site(Ground ground, Water water, boolean wet) {}

    record Survey(Site site, int visits) {}

    record Drop(int at, Water water) {}

    private Waters() {}

    @Stencil
    static Water advance(@State @Boundary(Edge.WRAP) Water[][] q, double dt, @Index int y, @Index int x) {
        Water here = q[y][x];
        return new Water(
                here.h() - dt * (q[y][x + 1].hu() - here.hu() + q[y + 1][x].hv() - here.hv()),
                here.hu() - dt * (here.h() - q[y][x - 1].h()),
                (float) (here.hv() - dt * (here.h() - q[y - 1][x].h())));
    }

    /** Each site takes the place of the next, and what comes in is made of the fill. */
    @Stencil
    static Survey shift(
            @State @Boundary(value = Edge.CONSTANT, fill = 1) Site[] site, @State int[] visits, @Index int i) {
        Site before = site[i - 1];
        return new Survey(before, visits[i] + (before.ground() == Ground.ROCK ? 1 : 0));
    }

    @Reduce(Op.MAX)
    static Water most(Water[][] q, int reach, @Index int y, @Index int x) {
        return new Water(y, q[y][x + reach].hu(), q[y][x].hv());
    }

    @Scatter(Op.SUM)
    static Drop pour(Site[] sites, @Index int i) {
        return new Drop(sites[i].wet() ? sites[i].ground().ordinal() : -1, sites[i].water());
    }
}
