<?xml version="1.0" encoding="UTF-8"?>
<!-- What every captain does between fights. The file that includes this one defines the tree "Fight",
     which runs while there is a foe to fight and fails when there is none. -->
<root BTCPP_format="4">

  <!-- Any seat: a voyage in the player's, a hunt in a duel, and otherwise a guard that goes home. -->
  <BehaviorTree ID="Captain">
    <IfThenElse>
      <Is value="own.voyaging"/>
      <SubTree ID="Voyage"/>
      <ReactiveFallback>
        <SubTree ID="Nerve"/>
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

  <!-- The player's seat: explore, fight, loot, trade, and seek the boss once ready for it. -->
  <BehaviorTree ID="Voyage">
    <Service interval_s="1">
      <SubTree ID="Plan" errand="{errand}" ready="{ready}"/>
      <ReactiveFallback>
        <ForceFailure><SubTree ID="Shop"/></ForceFailure>
        <ReactiveSequence name="run for port">
          <Check value="{errand}" above="1"/>
          <RouteTo point="port"/>
        </ReactiveSequence>
        <Sequence name="rejoin the leader">
          <OnExpedition/>
          <ForceFailure><RouteTo point="leader" within_m="400"/></ForceFailure>
        </Sequence>
        <Sequence name="fight">
          <PickTarget provoke="{ready}"/>
          <ReactiveFallback>
            <SubTree ID="Fight"/>
            <RouteTo point="target"/>
          </ReactiveFallback>
        </Sequence>
        <ReactiveSequence name="mend, and keep with the leader">
          <OnExpedition/>
          <ForceSuccess><UseAbilities/></ForceSuccess>
          <Flee point="leader" until_m="50"/>
          <Inverter>
            <Fallback>
              <!-- An ally leaves the crates to its leader, once it has enough for repairs. -->
              <Sequence><Check value="purse.gold" below="40"/><IsNear point="crate" within_m="200"/></Sequence>
              <Sequence><Is value="{errand}"/><IsNear point="port" within_m="200"/></Sequence>
            </Fallback>
          </Inverter>
          <RouteTo point="leader" within_m="90"/>
          <SetAnchor down="true"/>
        </ReactiveSequence>
        <Sequence name="loot">
          <SetBlackboard output_key="crate" value="crate"/>
          <RouteTo point="{crate}" within_m="18"/>
        </Sequence>
        <WhileDoElse>
          <Is value="{errand}"/>
          <RouteTo name="trade" point="port"/>
          <ReactiveFallback>
            <SubTree ID="Quest"/>
            <ReactiveSequence name="seek the boss">
              <Is value="{ready}"/>
              <RouteTo point="boss"/>
            </ReactiveSequence>
            <RouteTo name="explore" point="frontier"/>
          </ReactiveFallback>
        </WhileDoElse>
      </ReactiveFallback>
    </Service>
  </BehaviorTree>

  <!-- {errand} is 1 when a port is worth a visit, and 2 when it cannot wait for the end of a fight. -->
  <BehaviorTree ID="Plan">
    <Sequence>
      <Fallback name="go to port?">
        <Sequence>
          <Check name="badly hurt" value="own.hull" below="0.35"/>
          <Is value="purse.can_repair"/>
          <SetBlackboard output_key="errand" value="ports.0.known"/>
          <Is value="{errand}"/>
          <SetBlackboard output_key="errand" value="2"/>
        </Sequence>
        <Sequence>
          <OnExpedition/>
          <Fallback><Is value="keys.left"/><Is value="storm.closed"/></Fallback>
          <SetBlackboard output_key="errand" value="0"/>
          <ForceSuccess>
            <Sequence><SubTree ID="Detour"/><SetBlackboard output_key="errand" value="ports.0.known"/></Sequence>
          </ForceSuccess>
        </Sequence>
        <Sequence>
          <Fallback>
            <Sequence><Check name="hurt" value="own.hull" below="0.8"/><Is value="purse.can_repair"/></Sequence>
            <Sequence>
              <Is value="purse.can_upgrade"/>
              <Fallback>
                <Check name="rich" value="purse.gold" above="200"/>
                <Check name="passing" value="ports.0.distance_m" below="400"/>
              </Fallback>
            </Sequence>
            <Is value="own.navigating"/>
          </Fallback>
          <SetBlackboard output_key="errand" value="ports.0.known"/>
        </Sequence>
        <SetBlackboard output_key="errand" value="0"/>
      </Fallback>
      <Fallback name="ready for the boss?">
        <Sequence>
          <Check name="time to spare" value="own.time_left" above="0.6"/>
          <Check value="chart.share" below="0.9"/>
          <Is value="own.has_ports"/>
          <Inverter>
            <Sequence>
              <Is value="purse.owned.standard_reinforced_hull"/>
              <Is value="purse.owned.standard_smooth_cannons"/>
              <Is value="purse.owned.standard_steering_speed"/>
              <Is value="purse.owned.standard_aerodynamics"/>
            </Sequence>
          </Inverter>
          <SetBlackboard output_key="ready" value="false"/>
        </Sequence>
        <SetBlackboard output_key="ready" value="true"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- While there are keys to take or a storm closes, a port is worth only a short way round. -->
  <BehaviorTree ID="Detour">
    <Sequence>
      <Fallback>
        <Sequence>
          <Inverter><IsNear point="beacon" within_m="350"/></Inverter>
          <Fallback>
            <Check name="hurt" value="own.hull" below="0.55"/>
            <Check name="laden" value="purse.gold" above="400"/>
            <Check name="before the boss" value="keys.left" below="1"/>
          </Fallback>
          <Check value="ports.0.distance_m" below="900"/>
        </Sequence>
        <Check name="passing" value="ports.0.distance_m" below="400"/>
      </Fallback>
      <Fallback>
        <Sequence><Check value="own.hull" below="0.55"/><Is value="purse.can_repair"/></Sequence>
        <Is value="purse.can_upgrade"/>
        <Is value="kit.can_refit"/>
        <Sequence><Check value="kit.stock_left" below="0.7"/><Is value="kit.can_restock"/></Sequence>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- An expedition between fights: pick up what lies near, and take the keys. -->
  <BehaviorTree ID="Quest">
    <ReactiveSequence>
      <OnExpedition/>
      <ReactiveFallback>
        <ReactiveSequence name="wreck"><IsNear point="wreck" within_m="250"/><RouteTo point="wreck"/></ReactiveSequence>
        <ReactiveSequence name="guide"><IsNear point="guide" within_m="200"/><RouteTo point="guide"/></ReactiveSequence>
        <ReactiveSequence name="contract"><IsNear point="contract" within_m="300"/><RouteTo point="contract"/></ReactiveSequence>
        <RouteTo name="take the key" point="beacon" within_m="0"/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>

  <!-- An expedition's enemy uses its shot and abilities, and flees or presses as its nerve says. -->
  <BehaviorTree ID="Nerve">
    <ReactiveSequence>
      <OnExpedition/>
      <Service><ChooseShot/><UseAbilities/><FollowNerve/></Service>
    </ReactiveSequence>
  </BehaviorTree>

  <!-- Buys one thing, in port or as the prize of a victory. -->
  <BehaviorTree ID="Shop">
    <Sequence>
      <Fallback><Is value="purse.in_port"/><Is value="purse.choosing"/></Fallback>
      <Fallback>
        <Buy item="repair"/>
        <Buy item="standard_reinforced_hull"/>
        <Buy item="standard_smooth_cannons"/>
        <Buy item="standard_steering_speed"/>
        <Buy item="standard_aerodynamics"/>
        <DoBusiness order="restock"/>
        <DoBusiness order="contract"/>
        <DoBusiness order="quick_loaders"/>
        <DoBusiness order="hardy_crew"/>
        <DoBusiness order="deep_magazine"/>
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

  <!-- Sails to where a foe was last seen, then fails so that the search goes on. -->
  <BehaviorTree ID="Pursue">
    <ReactiveSequence>
      <Is value="lost_foe.known"/>
      <Check value="lost_foe.age_s" below="30"/>
      <ForceFailure><RouteTo point="lost_foe"/></ForceFailure>
    </ReactiveSequence>
  </BehaviorTree>
</root>
