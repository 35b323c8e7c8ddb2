// Runs the manual's game, and reports as studio.py describes.
using System;
using System.IO;
using System.Text.RegularExpressions;

static class Probe
{
    static void Main()
    {
        TextWriter report = Console.Out, said = new StringWriter(), complained = new StringWriter();
        Console.SetOut(said);
        Console.SetError(complained);
        // There is no engine to decode images, so the test writes each one's colour after its end.
        string colour = null;
        var fight = new Fight(paths => colour = Regex.Matches(File.ReadAllText(paths[0]), @"colour (\d+ \d+)$")[0].Groups[1].Value);
        for (; ; System.Threading.Thread.Sleep(50))
        {
            fight.Update(0.05);
            var isOutlined = false;
            fight.Hero.DrawMarkers((p, q) => isOutlined |= p.X == fight.Hero.Marker("hurtbox").Left && q.X == p.X);
            report.WriteLine(string.Join(" ", "csharp", fight.Slime.Marker("hurtbox").Left, colour, isOutlined ? 1 : 0,
                Regex.Matches(said.ToString(), "hit").Count, Regex.Matches(complained.ToString(), "Exception: ").Count));
        }
    }
}
