// A game that gives every hook, and keeps whatever it is given.
using System;
using System.IO;
using CompatCheck;

static class Echo
{
    static void Main(string[] args)
    {
        var adapter = new Adapter();
        SaveFile held = "";
        Action<string, string> report = delegate { };
        Action<Validation> validator = delegate { };
        Action restored = delegate { };
        string last = "";
        adapter.Start = () => { held = "new"; last = ""; validator = delegate { }; };
        adapter.Load = save =>
        {
            string text = save.Files == null ? save.Text : "";
            Console.WriteLine("loading");
            if (text == "refuse") throw new InvalidDataException("no");
            if (text == "recover") adapter.Recover("backup");
            if (text == "crash") throw new InvalidOperationException("boom");
            if (text == "bait") new Bait();
            held = save;
            report("restore", "a");
            validator(new Validation { Description = "d\n\"", Counts = { { "/doors", 2 } } });
            restored();
        };
        adapter.Resave = save => { adapter.Load(save); return held; };
        adapter.Prescan = save => { if (save.Text == "refuse") adapter.Refuse("no"); };
        adapter.Save = () => held;
        adapter.SaveChanges = () => "changes";
        adapter.BeginSave = () => () => "background";
        adapter.Decode = save => "d" + save.Text;
        adapter.Encode = json => "e" + json.Text;
        adapter.Write = state => state;
        adapter.State = () => "{\"last\":\"" + last + "\",\"small\":1.25e-9}";
        adapter.Actions["add"] = (which, amount) => last = "add " + which + " " + amount;
        adapter.Objects = () => new[] { new LiveObject { ID = "a", Owner = "o", GUID = "g", Mod = "m", Placed = true, Unsaved = true, State = "1", Transient = "2", Detection = "manual", Revision = 3 } };
        adapter.Observe = f => report = f;
        adapter.OnRestored = f => restored = f;
        adapter.SetValidator = f => validator = f ?? delegate { };
        adapter.Mark = id => last = "mark " + id;
        adapter.DisableMod = id => last = "disable " + id;
        adapter.RegisterMod = id => last = "register " + id;
        adapter.Losses = () => new[] { "hat" };
        adapter.FindItem = id => id == "axe";
        adapter.Items = new[] { "axe" };
        adapter.Capture = adapter.CaptureByGUID = id => id == "a" ? "entry" : null;
        adapter.Apply = (id, entry) => id + entry == "aé";
        adapter.ApplyByGUID = (id, entry, allowed) => { last = allowed == null ? "no list" : "list " + allowed.Length; return true; };
        adapter.EntryLength = 100;
        adapter.EntryDepth = 5;
        adapter.SelfCheck = () => adapter.Refuse("broken");
        adapter.RefuseOn<InvalidDataException>();
        if (args.Length > 0) adapter.ServeOnStreams();
        else adapter.Serve();
    }
}
