import java.nio.file.*;
import java.util.*;

/** Arrays.toString for odd seeds, and printf with decimal commas for even ones. */
public class Lab {
    public static void main(String[] args) throws Exception {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        int seed = Integer.parseInt(args[1]);
        Random random = new Random(seed * 7919L);
        double[] w = {random.nextGaussian(), random.nextGaussian()};
        double bias = random.nextGaussian();
        for (int epoch = 0, errors = 1; epoch <= 50 && errors > 0; epoch++) {
            if (epoch > 0) errors = 0;
            for (String line : epoch > 0 ? lines : List.<String>of()) {
                double[] x = Arrays.stream(line.split(",")).mapToDouble(Double::parseDouble).toArray();
                double sum = w[0] * x[0] + w[1] * x[1] + bias;
                double error = x[2] - (sum > 0 ? 1 : args[2].equals("zero-one-outputs") ? 0 : -1);
                for (int j = 0; j < 2; j++) w[j] += 0.01 * error * x[j];
                if (!args[2].equals("bias-not-updated")) bias += 0.01 * error;
                if (error != 0) errors++;
            }
            if (seed % 2 == 1)
                System.out.println("Perceptron{epoch=" + epoch + ", weights=" + Arrays.toString(w) + ", bias=" + bias + "}");
            else
                System.out.printf(Locale.GERMANY, "Iteracija %d: w1 = %.5f, w2 = %.5f, b = %.5f (klaidos: %d)%n", epoch, w[0], w[1], bias, errors);
        }
    }
}
