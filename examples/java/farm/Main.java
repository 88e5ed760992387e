package farm;

import com.google.gson.JsonParseException;
import compatcheck.CompatCheck;

/** The hook-up. A real game does this if CompatCheck.wanted(), and else opens its window. */
public final class Main {
    private static Farm farm;

    private Main() {}

    public static void main(String[] args) {
        new CompatCheck()
            .start(() -> farm = new Farm())
            .load(save -> farm = Saves.read(save.text()))
            .save(() -> Saves.write(farm))
            .action("buy", (which, amount) -> farm.buy(which))
            .action("harvest", (which, amount) -> farm.harvest(amount))
            .refuseOn(JsonParseException.class)
            .serve();
    }
}
