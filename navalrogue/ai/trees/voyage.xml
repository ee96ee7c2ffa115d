<?xml version="1.0" encoding="UTF-8"?>
<!-- What every captain does between fights. The file that includes this one defines the tree "Fight",
     which runs while there is a foe to fight and fails when there is none. -->
<root BTCPP_format="4">

  <!-- The player's seat: explore, loot, trade, and seek the boss once ready for it. -->
  <BehaviorTree ID="Voyage">
    <Service>
      <SubTree ID="Shop"/>
      <Fallback name="ready for the boss?">
        <Sequence>
          <Fallback>
            <Check value="own.time_left" below="{boss_by}"/>
            <Check value="chart.share" above="0.9"/>
            <Inverter><Is value="ports.0.known"/></Inverter>
            <Sequence>
              <Is value="purse.owned.standard_reinforced_hull"/>
              <Is value="purse.owned.standard_smooth_cannons"/>
              <Is value="purse.owned.standard_steering_speed"/>
              <Is value="purse.owned.standard_aerodynamics"/>
            </Sequence>
          </Fallback>
          <SetBlackboard output_key="ready" value="true"/>
        </Sequence>
        <SetBlackboard output_key="ready" value="false"/>
      </Fallback>
      <ReactiveFallback>
        <ReactiveSequence name="run for port">
          <Check value="own.hull" below="0.3"/>
          <Is value="purse.can_repair"/>
          <RouteTo point="port"/>
        </ReactiveSequence>
        <Sequence name="fight">
          <PickTarget provoke="false"/>
          <SubTree ID="Fight"/>
        </Sequence>
        <Sequence name="loot">
          <SetBlackboard output_key="crate" value="crate"/>
          <Timeout msec="60000"><RouteTo point="{crate}" within_m="10"/></Timeout>
        </Sequence>
        <ReactiveSequence name="trade">
          <Fallback>
            <Sequence><Check value="own.hull" below="0.7"/><Is value="purse.can_repair"/></Sequence>
            <Sequence><Check value="ports.0.distance_m" below="500"/><Is value="purse.can_upgrade"/></Sequence>
            <Sequence><Check value="purse.gold" above="220"/><Is value="purse.can_upgrade"/></Sequence>
          </Fallback>
          <RouteTo point="port"/>
        </ReactiveSequence>
        <ReactiveSequence name="attack the boss">
          <Is value="{ready}"/>
          <ReactiveFallback>
            <Sequence><PickTarget/><SubTree ID="Fight"/></Sequence>
            <RouteTo point="boss"/>
          </ReactiveFallback>
        </ReactiveSequence>
        <ReactiveSequence name="close on a far foe">
          <PickTarget provoke="false"/>
          <RouteTo point="target"/>
        </ReactiveSequence>
        <ReactiveSequence name="make port when there is nothing to fight">
          <Is value="own.navigating"/>
          <RouteTo point="port"/>
        </ReactiveSequence>
        <RouteTo name="explore" point="frontier"/>
      </ReactiveFallback>
    </Service>
  </BehaviorTree>

  <BehaviorTree ID="Shop">
    <Sequence>
      <Fallback><Is value="purse.in_port"/><Is value="purse.choosing"/></Fallback>
      <Fallback>
        <Buy item="repair"/>
        <Buy item="standard_reinforced_hull"/>
        <Buy item="standard_smooth_cannons"/>
        <Buy item="standard_steering_speed"/>
        <Buy item="standard_aerodynamics"/>
        <Buy item="permanent_reinforced_hull"/>
        <Buy item="permanent_smooth_cannons"/>
        <Buy item="permanent_steering_speed"/>
        <Buy item="permanent_aerodynamics"/>
        <Buy item="standard_sail_pulley_oil"/>
        <Buy item="permanent_sail_pulley_oil"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- An enemy with nothing to fight. -->
  <BehaviorTree ID="Idle">
    <Fallback>
      <Sequence>
        <Is value="own.patrols"/>
        <Patrol/>
      </Sequence>
      <Doze/>
    </Fallback>
  </BehaviorTree>

  <!-- Any seat: a voyage in the player's, a hunt in a duel, and otherwise a guard that goes home. -->
  <BehaviorTree ID="Captain">
    <IfThenElse>
      <Is value="own.voyaging"/>
      <SubTree ID="Voyage" boss_by="0.5"/>
      <ReactiveFallback>
        <SubTree ID="Fight"/>
        <Sequence name="search">
          <Is value="own.duelling"/>
          <RouteTo point="frontier"/>
        </Sequence>
        <Sequence name="go home">
          <RouteTo point="home" within_m="80"/>
          <SubTree ID="Idle"/>
        </Sequence>
      </ReactiveFallback>
    </IfThenElse>
  </BehaviorTree>

  <!-- Sails to where a foe was last seen, then fails so that the search goes on. -->
  <BehaviorTree ID="Pursue">
    <ReactiveSequence>
      <Check value="lost_foe.age_s" above="0" below="25"/>
      <ForceFailure><RouteTo point="lost_foe" within_m="30"/></ForceFailure>
    </ReactiveSequence>
  </BehaviorTree>
</root>
