// Answers the commands that cases.py describes, and those that only the tests of C# use.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Spritewright;

static class Drive
{
    static readonly Dictionary<string, Actor> Actors = new Dictionary<string, Actor>();

    static void Main()
    {
        // Where a comma is the decimal point, the sheet must read the same.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        var sheet = new Sheet(File.ReadAllText("hero.json"));
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var lines = File.ReadLines("commands.txt").Select(line => Answer(sheet, line.Split(' ')));
        Console.WriteLine(string.Join("\n", lines.Where(it => it != null).Select(it => string.Join(" ", it))));
    }

    static IEnumerable<object> Answer(Sheet sheet, string[] words)
    {
        if (words[0] == "actor")
        {
            var n = words.Skip(3).Select(double.Parse).ToArray();
            Actors[words[1]] = new Actor(sheet, words[2], n[1], n[2])
                { Speed = n[0], ScaleX = n[3], ScaleY = n[4], Angle = n[5], FlipX = n[6] == 1, FlipY = n[7] == 1 };
        }
        var actor = Actors[words[1]];
        var answer = new List<object>();
        switch (words[0])
        {
            case "actor":
            case "play":
                actor.Play(words[2], words[0] == "actor" || words[3] == "1");
                return null;
            case "update":
                var events = actor.Update(double.Parse(words[2]));
                return new object[] { actor.Frame, actor.Finished ? 1 : 0 }.Concat(events.Select(values => values["n"]));
            case "markers":
                foreach (var s in actor.Markers())
                {
                    answer.AddRange(new[] { s.Values["n"], s.Left, s.Top, s.Right, s.Bottom });
                    if (s.Type != "circle") answer.AddRange(s.Points.Select(p => p.X + " " + p.Y));
                }
                return answer;
            case "overlaps":
                return new object[] { actor.Overlaps(words[2], Actors[words[3]], words[4]) ? 1 : 0 };
            case "hit":
                return new[] { actor.Hit(words[2], Actors[words[3]], words[4])?.Values["n"] ?? "" };
            case "quads":
                return actor.Quads().SelectMany(q => new object[] {
                    q.Left, q.Top, q.Width, q.Height, q.X, q.Y, q.Radians, q.FlipX ? -q.ScaleX : q.ScaleX, q.FlipY ? -q.ScaleY : q.ScaleY });
            default:
                actor.DrawMarkers((p, q) => answer.AddRange(new object[] { p.X, p.Y, q.X, q.Y }));
                return answer;
        }
    }
}
