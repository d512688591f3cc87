package qarena;

import robocode.Droid;

/** The same without a radar. It goes by what its mates tell it. */
public class ScriptedDroid extends Scripted implements Droid {}
