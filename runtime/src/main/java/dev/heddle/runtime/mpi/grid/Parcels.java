package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.link.Messages;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The cells that this process sends and receives in an exchange, packed into one message for each peer and direction, or a few
 * where they are many. Where MPI takes device pointers they are packed on the device, and else on the host.
 */
final class Parcels {
    private static final int MESSAGE_BYTES = 32 << 20;
    private static final int PIECE_BYTES = 4 << 20;

    private final Node node;
    private final List<Parcel> all = new ArrayList<>();

    /** The last for each route, which may take more. */
    private final Map<Route, Parcel> open = new HashMap<>();

    private record Route(int peer, boolean outgoing) {}

    /** Cells of this process's memory, and the byte of the message at which they start. */
    private record Piece(View cells, int at) {
        HostCells in(ByteBuffer message) {
            return FlatBuffer.over(message.slice(at, bytes(cells)).order(message.order()), cells.type());
        }

        View in(Storage message, Addresses addresses) {
            Storage typed = addresses.as(cells.type(), message);
            return View.dense(typed, cells.shape()).at(typed, at / cells.type().bytes());
        }
    }

    private static final class Parcel {
        final Route route;
        final List<Piece> pieces = new ArrayList<>();
        int length;

        Parcel(Route route) {
            this.route = route;
        }

        /** Each piece is aligned to its type. */
        void add(View cells) {
            int at = length + (-length & (cells.type().bytes() - 1));
            pieces.add(new Piece(cells, at));
            length = at + bytes(cells);
        }
    }

    Parcels(Node node) {
        this.node = node;
    }

    void send(int peer, View cells) {
        add(new Route(peer, true), cells);
    }

    void receive(int peer, View cells) {
        add(new Route(peer, false), cells);
    }

    void reserve() {
        try (Scratch scratch = new Scratch(node)) {
            Messages messages = node.world().messages();
            for (Parcel parcel : all) {
                if (node.direct().isPresent()) {
                    scratch.grid(ElementType.BYTE, parcel.length);
                } else {
                    messages.receive(parcel.route.peer, parcel.length, bytes -> {});
                }
            }
            messages.discard();
        }
    }

    /** Reads the cells that are to be sent. The messages' readers write those that arrive. */
    Messages pack(Scratch scratch) {
        Messages messages = node.world().messages();
        Addresses addresses = node.direct().orElse(null);
        for (Parcel parcel : all) {
            if (addresses == null) {
                onHost(parcel, messages);
            } else {
                onDevice(
                        parcel,
                        messages,
                        scratch.grid(ElementType.BYTE, parcel.length).storage(),
                        addresses);
            }
        }
        if (addresses != null && !all.isEmpty()) {
            // MPI knows nothing of the device's queue, which may also still be using memory that is to receive.
            node.local().synchronize();
        }
        return messages;
    }

    private void onHost(Parcel parcel, Messages messages) {
        Backend local = node.local();
        if (parcel.route.outgoing) {
            messages.send(
                    parcel.route.peer,
                    parcel.length,
                    bytes -> parcel.pieces.forEach(piece -> local.download(piece.cells, piece.in(bytes))));
        } else {
            messages.receive(
                    parcel.route.peer,
                    parcel.length,
                    bytes -> parcel.pieces.forEach(piece -> local.upload(piece.in(bytes), piece.cells)));
        }
    }

    private void onDevice(Parcel parcel, Messages messages, Storage memory, Addresses addresses) {
        if (parcel.route.outgoing) {
            parcel.pieces.forEach(piece -> node.copy(piece.cells, piece.in(memory, addresses)));
            messages.sendFrom(parcel.route.peer, addresses.of(memory), parcel.length);
        } else {
            messages.receiveInto(
                    parcel.route.peer,
                    addresses.of(memory),
                    parcel.length,
                    () -> parcel.pieces.forEach(piece -> node.copy(piece.in(memory, addresses), piece.cells)));
        }
    }

    private void add(Route route, View cells) {
        for (Box box : Boxes.stretches(
                Boxes.all(cells.shape()), PIECE_BYTES / cells.type().bytes())) {
            View piece = cells.slice(box);
            Parcel parcel = open.get(route);
            if (parcel == null || parcel.length + bytes(piece) > MESSAGE_BYTES) {
                parcel = new Parcel(route);
                open.put(route, parcel);
                all.add(parcel);
            }
            parcel.add(piece);
        }
    }

    private static int bytes(View piece) {
        return (int) piece.size() * piece.type().bytes();
    }
}
