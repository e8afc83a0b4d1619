package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.library.Philox;
import dev.heddle.library.PortableMath;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;

/**
 * Prices a European and an Asian call on random paths of a share's price. One reduction does it all, with no grid, and
 * every device gives the same prices to the last bit.
 */
public final class OptionPricing {
    private static final int BATCHES = 10;
    private static final long SEED = 1;

    /** The Asian call pays on the mean of the prices at so many {@code dates}, evenly spaced up to the end. */
    record Contract(double spot, double strike, double rate, double volatility, double years, int dates) {}

    /** Over some paths, the sums of a payoff's present value and of its square. */
    record Sums(double values, double squares) {
        Sums plus(Sums other) {
            return new Sums(values + other.values, squares + other.squares);
        }

        double price(int paths) {
            return values / paths;
        }

        double standardError(int paths) {
            return Math.sqrt((squares / paths - price(paths) * price(paths)) / (paths - 1));
        }
    }

    record Payoffs(Sums european, Sums asian) {}

    private OptionPricing() {}

    @Reduce(Op.SUM)
    static Payoffs simulate(Contract contract, @Index int path) {
        double interval = contract.years() / contract.dates();
        double drift = (contract.rate() - contract.volatility() * contract.volatility() / 2) * interval;
        double spread = contract.volatility() * Math.sqrt(interval);
        double price = contract.spot();
        double total = 0;
        for (int date = 0; date < contract.dates(); date++) {
            price *= PortableMath.exp(drift + spread * Philox.normal(SEED, path, date));
            total += price;
        }
        return new Payoffs(call(contract, price), call(contract, total / contract.dates()));
    }

    private static Sums call(Contract contract, double price) {
        double value = PortableMath.exp(-contract.rate() * contract.years()) * Math.max(price - contract.strike(), 0);
        return new Sums(value, value * value);
    }

    static Payoffs run(Device device, Contract contract, int paths) {
        print("Following %,d paths over %d dates on %s", paths, contract.dates(), device.name());
        OptionPricingKernels kernels = OptionPricingKernels.on(device);
        Sums european = new Sums(0, 0), asian = european;
        long start = System.nanoTime();
        for (int batch = 1, done = 0; batch <= BATCHES; batch++) {
            int end = (int) ((long) paths * batch / BATCHES);
            Payoffs more = kernels.within(Region.between(new int[] {done}, new int[] {end}))
                    .simulate(contract);
            european = european.plus(more.european());
            asian = asian.plus(more.asian());
            done = end;
            print(
                    "  %,11d paths: European %.4f +/- %.4f, Asian %.4f +/- %.4f",
                    done,
                    european.price(done),
                    european.standardError(done),
                    asian.price(done),
                    asian.standardError(done));
        }
        print("In full: European %s, Asian %s", european.price(paths), asian.price(paths));
        printRate(start, (double) paths * contract.dates(), "prices");
        return new Payoffs(european, asian);
    }

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            run(device, new Contract(100, 100, 0.05, 0.2, 1, 52), Integer.getInteger("example.paths", 4_000_000));
        }
    }
}
