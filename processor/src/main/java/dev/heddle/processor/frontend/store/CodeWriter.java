package dev.heddle.processor.frontend.store;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns functions into forms. {@link CodeReader} is its inverse. */
final class CodeWriter {
    private final Map<Object, Integer> numbers = new HashMap<>();

    /** Whether to keep lines and the names of variables, which do not change what a function does. */
    private final boolean whole;

    private CodeWriter(boolean whole) {
        this.whole = whole;
    }

    static Form essence(Function function) {
        return new CodeWriter(false).function(function);
    }

    static List<Form> lines(ClassCode code) {
        List<Form> lines = new ArrayList<>();
        lines.add(new CodeWriter(true).form("class", code.name(), code.path()));
        code.members().values().forEach(member -> lines.add(new CodeWriter(true).member(member)));
        return lines;
    }

    private Form member(Member member) {
        return form(
                "member",
                member.reference().key(),
                member.hash(),
                member.arrays().read(),
                member.arrays().returned(),
                member.refusals().isEmpty() ? function(member.function()) : refusal(member.refusals()));
    }

    private Form refusal(List<Refusal> refusals) {
        Refusal.Placed first = refusals.stream()
                .flatMap(refusal -> refusal.error().stream())
                .findFirst()
                .orElseGet(() -> new Refusal.Placed(new Site("", 1, null), Message.CONSTRUCT.with("this code")));
        return form(
                "refused",
                first.site(),
                first.problem().message().code(),
                first.problem().text());
    }

    private Form function(Function function) {
        return form(
                "function",
                function.parameters().stream().map(this::declaration).toList(),
                function.body());
    }

    private Form declaration(Local variable) {
        return form(variable.isMutable() ? "var" : "val", variable, name(variable.name()));
    }

    private String name(String name) {
        return whole ? name : "";
    }

    private Form term(Term term) {
        if (term instanceof Term.Literal it) {
            return literal(it.value());
        } else if (term instanceof Term.Folded it) {
            return form("folded", it.constant(), literal(it.value()));
        } else if (term instanceof Term.Get it) {
            return form("get", it.variable());
        } else if (term instanceof Term.Let it) {
            return form("let", declaration(it.variable()), it.value());
        } else if (term instanceof Term.Assign it) {
            return form("set", it.site(), it.variable(), it.value());
        } else if (term instanceof Term.Unary it) {
            return form(it.op() == UnaryOp.NEGATE ? "negate" : "not", it.operand());
        } else if (term instanceof Term.Binary it) {
            return form(it.op().symbol(), it.site(), it.left(), it.right());
        } else if (term instanceof Term.Logical it) {
            return form(it.and() ? "&&" : "||", it.left(), it.right());
        } else if (term instanceof Term.Cast it) {
            return form("cast", it.type(), it.operand());
        } else if (term instanceof Term.Choice it) {
            return form("choose", it.site(), it.condition(), it.ifTrue(), it.ifFalse());
        } else if (term instanceof Term.If it) {
            return form("if", it.condition(), it.ifTrue(), it.ifFalse());
        } else if (term instanceof Term.Sequence it) {
            return form("do", it.terms());
        } else if (term instanceof Term.Statement it) {
            return form("line", it.site(), it.body());
        } else if (term instanceof Term.Block it) {
            return form("block", it.label(), name(it.label().name()), it.body());
        } else if (term instanceof Term.Loop it) {
            return form("loop", it.label(), name(it.label().name()), it.body());
        } else if (term instanceof Term.Break it) {
            return form("break", it.label());
        } else if (term instanceof Term.Throw it) {
            return form("throw", it.site(), Objects.requireNonNull(StoredCode.EXCEPTIONS.get(it.kind())), it.message());
        }
        return data(term);
    }

    private Form data(Term term) {
        if (term instanceof Term.Element it) {
            return form("element", it.site(), it.array(), it.index());
        } else if (term instanceof Term.Store it) {
            return form("store", it.site(), it.array(), it.index(), it.value());
        } else if (term instanceof Term.Length it) {
            return form("length", it.array());
        } else if (term instanceof Term.NewArray it) {
            List<Term> sizes = it.extents().stream().map(Term.Extent::size).toList();
            return form("zeros", it.site(), name(it.name()), it.cell(), sizes);
        } else if (term instanceof Term.ArrayOf it) {
            return form("array", it.site(), name(it.name()), it.zero(), it.shape(), it.cells());
        } else if (term instanceof Term.Clone it) {
            return form("clone", it.site(), it.array());
        } else if (term instanceof Term.Struct it) {
            return form("struct", it.names(), it.parts());
        } else if (term instanceof Term.Field it) {
            return form("field", it.site(), it.struct(), it.name());
        } else if (term instanceof Term.Call it) {
            return form("call", it.site(), it.callee(), it.arguments());
        } else if (term instanceof Term.Constant it) {
            return form("constant", it.site(), it.member());
        } else if (term instanceof Term.Closure it) {
            return form("closure", function(it.function()), it.captured());
        } else if (term instanceof Term.Apply it) {
            return form("apply", it.site(), it.closure(), it.arguments());
        }
        throw new IllegalArgumentException(term + " has no stored form");
    }

    private Form literal(Const value) {
        String digits =
                value.type().isFloating() ? Double.toHexString(Arithmetic.number(value)) : Long.toString(value.bits());
        return form(value.type().javaName(), new Form.Word(digits));
    }

    private Form form(String keyword, Object... parts) {
        return new Form.Group(Stream.concat(
                        Stream.of(new Form.Word(keyword)), Stream.of(parts).map(this::part))
                .toList());
    }

    private Form part(Object part) {
        if (part instanceof Form form) {
            return form;
        } else if (part instanceof Term term) {
            return term(term);
        } else if (part instanceof String text) {
            return new Form.Text(text);
        } else if (part instanceof List<?> list) {
            return new Form.Group(list.stream().map(this::part).toList());
        } else if (part instanceof Reference reference) {
            return part(List.of(reference.owner(), reference.key()));
        } else if (part instanceof Site site) {
            return part(whole ? site.line() : 0);
        } else if (part instanceof Local || part instanceof Label) {
            return part(numbers.computeIfAbsent(part, first -> numbers.size()));
        }
        return new Form.Word(part instanceof Type type ? type.javaName() : Integer.toString((Integer) part));
    }
}
