package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.lang.model.type.TypeMirror;

/**
 * Lowers a switch to one {@code if} per case, in a row. A case runs if it matches, or if the one before it ran and
 * falls through, so the nesting stays the same for any number of cases.
 */
final class Switches {
    private final Frame frame;
    private final Emitter out;

    Switches(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    void statement(TreePath path, SwitchTree tree) {
        Label end = new Label("switch");
        Optional<Expr> selector = selector(path, tree.getExpression());
        out.block(
                end,
                () -> frame.jumps.inSwitch(end, () -> cases(path, selector, tree.getCases(), frame.statements::lower)));
    }

    Value expression(TreePath path, SwitchExpressionTree tree, TypeMirror type) {
        Optional<Expr> selector = selector(path, tree.getExpression());
        Jumps.Exit exit = new Jumps.Exit(new Label("switch"), new Slot(out, "", type));
        Consumer<TreePath> arm = body -> {
            if (body.getLeaf() instanceof ExpressionTree) {
                out.setLine(frame.sources.line(body));
                exit.result()
                        .store(frame.expressions.converted(body, exit.result().type()), body);
            } else {
                frame.statements.lower(body);
            }
        };
        out.block(
                exit.label(),
                () -> frame.jumps.inSwitchExpression(exit, () -> cases(path, selector, tree.getCases(), arm)));
        return exit.result().load();
    }

    /** If it is refused, the labels are left out: each string or enum constant would be refused again. */
    private Optional<Expr> selector(TreePath path, ExpressionTree tree) {
        TreePath selector = Sources.bare(child(path, tree));
        Value value = frame.expressions.lower(selector);
        if (value instanceof Value.Plain plain
                && plain.type() instanceof ValueType.Primitive primitive
                && primitive.type().promoted() == Type.INT) {
            return Optional.of(out.share(Operators.promote(plain.leaves().get(0))));
        } else if (value != Value.Missing.VALUE) {
            frame.lowering.note(Refusal.at(selector, Message.CONSTRUCT, "a switch on anything but an integer"));
        }
        return Optional.empty();
    }

    private void cases(TreePath path, Optional<Expr> selector, List<? extends CaseTree> cases, Consumer<TreePath> arm) {
        List<Expr> matches = new ArrayList<>();
        for (CaseTree tree : cases) {
            matches.add(selector.map(value -> match(child(path, tree), value)).orElse(Const.FALSE));
            reserveVariables(child(path, tree));
        }
        Expr fallsIn = Const.FALSE;
        for (int i = 0; i < cases.size(); i++) {
            CaseTree tree = cases.get(i);
            TreePath casePath = child(path, tree);
            Expr match = tree.getExpressions().isEmpty() ? Exprs.not(any(matches)) : matches.get(i);
            Expr runs = out.share(Exprs.or(fallsIn, match));
            boolean arrow = tree.getCaseKind() == CaseTree.CaseKind.RULE;
            List<Stmt> body = out.capture(() -> {
                if (arrow) {
                    arm.accept(child(casePath, tree.getBody()));
                } else {
                    frame.statements.lowerAll(casePath, tree.getStatements());
                }
            });
            if (!body.isEmpty()) {
                out.add(new Stmt.If(runs, body, List.of()));
            }
            boolean stops = arrow || (!body.isEmpty() && body.get(body.size() - 1) instanceof Stmt.Break);
            fallsIn = stops ? Const.FALSE : runs;
        }
    }

    private Expr match(TreePath path, Expr selector) {
        return out.share(any(((CaseTree) path.getLeaf())
                .getExpressions().stream()
                        .map(label -> Exprs.equal(selector, frame.expressions.scalar(child(path, label), Type.INT)))
                        .toList()));
    }

    private Expr any(List<Expr> conditions) {
        return conditions.stream()
                .reduce((left, right) -> out.shallow(Exprs.or(left, right)))
                .orElse(Const.FALSE);
    }

    /** A variable declared in one case is in scope in the later ones. */
    private void reserveVariables(TreePath path) {
        CaseTree tree = (CaseTree) path.getLeaf();
        if (tree.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
            tree.getStatements().stream()
                    .filter(VariableTree.class::isInstance)
                    .flatMap(statement -> frame.sources.findElement(child(path, statement)).stream())
                    .filter(frame::isAssigned)
                    .forEach(frame::reserve);
        }
    }
}
