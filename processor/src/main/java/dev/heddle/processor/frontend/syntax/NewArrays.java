package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.NewArrayTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates the creation of an array. */
final class NewArrays {
    private final Scope scope;
    private final Sources sources;
    private final String name;

    NewArrays(Scope scope, String name) {
        this.scope = scope;
        this.name = name;
        sources = scope.sources;
    }

    Term create(TreePath path) {
        NewArrayTree tree = (NewArrayTree) path.getLeaf();
        TypeMirror type = sources.type(path);
        scope.types.require(type, path);
        TypeMirror cell = JavaTypes.cell(type);
        int rank = JavaTypes.rank(type);
        if (tree.getInitializers() != null) {
            List<Integer> shape = new ArrayList<>();
            List<Term> cells = new ArrayList<>();
            collect(path, type, 0, shape, cells);
            shape.addAll(Collections.nCopies(rank - shape.size(), 0));
            return new Term.ArrayOf(name, JavaTypes.zero(cell), shape, cells, sources.site(path));
        } else if (tree.getDimensions().size() < rank) {
            throw sources.refusal(path, Message.ARRAY_SHAPE);
        } else if (!cell.getKind().isPrimitive()) {
            throw sources.refusal(path, Message.RECORD_ARRAY);
        }
        List<Term.Extent> extents = tree.getDimensions().stream()
                .map(size -> child(path, size))
                .map(size -> new Term.Extent(scope.expressions.translate(size), sources.site(size)))
                .toList();
        return new Term.NewArray(name, JavaTypes.primitive(cell), extents, sources.site(path));
    }

    /** Translates the elements of nested initialisers in row-major order, and finds their shape. */
    private void collect(TreePath path, TypeMirror type, int axis, List<Integer> shape, List<Term> cells) {
        if (type.getKind() != TypeKind.ARRAY) {
            cells.add(scope.expressions.converted(path, type));
            return;
        }
        if (!(path.getLeaf() instanceof NewArrayTree row) || row.getInitializers() == null) {
            throw sources.refusal(path, Message.ARRAY_SHAPE);
        }
        if (shape.size() == axis) {
            shape.add(row.getInitializers().size());
        } else if (shape.get(axis) != row.getInitializers().size()) {
            throw sources.refusal(path, Message.ARRAY_SHAPE);
        }
        row.getInitializers()
                .forEach(element ->
                        collect(child(path, element), ((ArrayType) type).getComponentType(), axis + 1, shape, cells));
    }
}
